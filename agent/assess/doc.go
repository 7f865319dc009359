// Package assess measures how good a Tetris bot is.
//
// [Evaluate] gives a bot's mean lines per game with a 95% interval, by playing
// games or, where a game would take too long, by multilevel splitting. [Compare]
// gives the ratio of two such estimates, and [PlayRelay] the raw results of many
// weight vectors, for training.
//
// All of them cut their work into tasks for a [Runner]. A [Task] is plain data
// and its [Result] depends on nothing else, so the answer is the same with any
// runner and any number of workers.
package assess
