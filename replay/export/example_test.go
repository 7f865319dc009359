package export_test

import (
	"context"
	"log"
	"os"

	"github.com/flipstack/flipstack/replay"
	"github.com/flipstack/flipstack/replay/export"
)

func ExampleFumen() {
	file, err := os.Open("../testdata/standard.replay")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	r, err := replay.Open(file)
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	if err := export.Fumen(context.Background(), os.Stdout, r, export.Span{From: 0, To: 3}); err != nil {
		log.Fatal(err)
	}
	// Output: v115@vhDxPJTpBSyBAAA
}
