package training

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/models"
)

// mostSeeds is low enough that every run's files can be locked at once.
const mostSeeds = 100

// Seeds is the setting that makes a series of runs.
var Seeds = setting.New("seeds", "LIST", "make a run for each seed, as in 1-5 or 1,4,9, and number each output by it",
	parseSeeds)

func parseSeeds(list string) (seeds []uint64, _ error) {
	for part := range strings.SplitSeq(strings.ReplaceAll(list, "–", "-"), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, err := strconv.ParseUint(strings.TrimSpace(from), 10, 64)
		last, err2 := strconv.ParseUint(strings.TrimSpace(to), 10, 64)
		switch {
		case err != nil || err2 != nil || last < first:
			return nil, fmt.Errorf("%s is not a list of seeds; write one like 1-5 or 1,4,9", text.Quote(list))
		case last-first >= uint64(mostSeeds-len(seeds)):
			return nil, fmt.Errorf("%s is past the limit of %d seeds", text.Quote(list), mostSeeds)
		}
		for offset := range last - first + 1 {
			if slices.Contains(seeds, first+offset) {
				return nil, fmt.Errorf("the seed %d is given twice", first+offset)
			}
			seeds = append(seeds, first+offset)
		}
	}
	return seeds, nil
}

// series returns the runs that a request asks for.
func series(request Request) (runs []*training, _ error) {
	if !request.Has(Seeds) {
		return []*training{{Request: request}}, nil
	}
	if err := request.Refuse("--seeds gives them all", setting.Seed); err != nil {
		return nil, err
	}
	// Standard input can be read only once, and a cluster need be reached only once.
	from := sync.OnceValues(func() (*models.Model, error) { return request.Model(request.From) })
	runner, out := sync.OnceValues(request.Runner), cmp.Or(request.Out, defaultOut)
	for _, seed := range Seeds.Get(request) {
		t := &training{Request: request, series: out}
		t.Values = Seed.With(request, seed)
		t.Out, t.Log, t.Plot = numbered(out, seed), numbered(t.Log, seed), numbered(t.Plot, seed)
		t.Model, t.Runner = func(string) (*models.Model, error) { return from() }, runner
		runs = append(runs, t)
	}
	return runs, nil
}

// numbered puts a seed into the name of an output. What can't be numbered is left for the usual checks.
func numbered(path string, seed uint64) string {
	if path == "" || path == files.Stdin || files.IsDevice(path) || os.IsPathSeparator(path[len(path)-1]) {
		return path
	}
	return files.Numbered(path, seed)
}
