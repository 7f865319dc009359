// Package evolve trains the weights of a linear policy by evolution.
//
// A [Run] plays generations of candidates on a [Problem], such as [NewTetris] makes,
// until it reaches one of its [Limits]. The same [Settings] give the same
// weights on the same kind of CPU, at any number of workers, and however often
// the run is stopped and resumed from a [Checkpoint].
//
// The optimisers know nothing of games: [NewOptimizer] makes an optimiser that will
// maximise any function.
package evolve
