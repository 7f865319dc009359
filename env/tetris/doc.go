// Package tetris holds the rules of Tetris: boards, shapes, randomizers,
// placements and the state of a game.
//
// Columns count from 0 at the left and rows from 0 at the floor. There are two
// rule sets. [Standard] follows the research literature: a piece drops straight
// from above the stack. Under [Wide] a piece spawns on the board and must be
// steered to its place. docs/rules.md gives both in full.
package tetris
