package flipbfs_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/flipstack/flipstack/flipbfs"
)

func ExampleRead() {
	puzzles, err := flipbfs.Read(strings.NewReader("bwwb/bbwb/bwwb/bwww\nbwbw/wwww/bbwb/bwwb"), flipbfs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range puzzles {
		solution, err := p.Rules.Solve(p.Board)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(p.Rules, solution.Solvable, solution.Presses.Count())
	}
	// Output:
	// 4x4, goal either, toggle cross true 4
	// 4x4, goal either, toggle cross false 0
}

func ExampleSolver() {
	rules := flipbfs.Rules{Size: flipbfs.Size{Width: 3, Height: 3}, Goal: flipbfs.On, Toggle: flipbfs.Cross}
	solver, err := flipbfs.NewSolver(rules, flipbfs.Auto)
	if err != nil {
		log.Fatal(err)
	}
	board := flipbfs.NewBoard(rules.Size)
	solution, err := solver.Solve(board)
	if err != nil {
		log.Fatal(err)
	}
	for cell := range solution.Presses.Cells() {
		board = rules.Press(board, cell)
		fmt.Println(cell, board)
	}
	// Output:
	// {0 0} ##./#../...
	// {0 2} #.#/#.#/...
	// {1 1} ###/.#./.#.
	// {2 0} ###/##./#..
	// {2 2} ###/###/###
}

// Replays and environments rely on a seed dealing the same board in every release.
func ExampleRules_Deal() {
	board, err := flipbfs.DefaultRules().Deal(0)
	fmt.Println(board, err)
	// Output: #.#./..#./..../.#.. <nil>
}
