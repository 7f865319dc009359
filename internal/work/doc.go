// Package work holds the tasks that measuring and training are cut into: played
// games, splitting runs and flip boards.
//
// A [Task] is plain data and its [Result] depends on nothing else, so the answer
// is the same with any [Runner] and any number of workers. The tests of package
// assess cover the tasks through its runners.
package work
