package assess_test

import (
	"context"
	"fmt"
	"log"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/models"
)

func ExampleEvaluate() {
	model, err := models.Builtin("dt20")
	if err != nil {
		log.Fatal(err)
	}
	// One game of this bot lasts over 100 million pieces.
	report, err := assess.Evaluate(context.Background(), assess.Local{}, *model.Tetris, assess.Options{Budget: 400_000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("method:", report.Method)
	fmt.Println("surely over 10 million lines a game:", report.Lines.Low > 10e6)
	// Output:
	// method: splitting
	// surely over 10 million lines a game: true
}

func ExampleCompare() {
	ratio, _ := assess.Compare(
		assess.Estimate{Mean: 3800, Low: 3640, High: 3970},
		assess.Estimate{Mean: 5000, Low: 4790, High: 5230})
	fmt.Println(ratio)
	// Output: 1.32 (1.24 to 1.4)
}
