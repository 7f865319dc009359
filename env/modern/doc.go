// Package modern holds the rules of modern Tetris: hold, the seven-bag, the
// Super Rotation System, spins, attack and garbage. [NamedRules] has TETR.IO's.
//
// Columns count from 0 at the left and rows from 0 at the floor. Poses follow
// the Tetris Bot Protocol. A [State] is one player's game, and [Round]
// plays two states against each other. docs/modern.md gives the rules in full.
package modern
