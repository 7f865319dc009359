// Package assess measures how good a bot is.
//
// [Evaluate] gives a Tetris bot's mean lines per game with a 95% interval, by
// playing games or, where a game would take too long, by multilevel splitting.
// [Report.Against] compares two results. [EvaluateFlip] scores a flip bot against
// the optimum.
//
// [EvaluatePolicy] and [EvaluateFlipPolicy] do the same for a policy of your own,
// and [EvaluateBatch] and [EvaluateFlipBatch] for a policy that wants large batches.
//
// The games are played by a [Runner], such as [Local]. The answer is the same
// with any runner and any number of workers.
package assess
