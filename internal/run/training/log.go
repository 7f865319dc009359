package training

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/text"
)

var logColumns = []string{
	"optimizer", "seed", "generation", "pieces", "seconds", "train_size", "fitness_mean", "fitness_best",
	"fitness_unit", "step", "measure", "measure_low", "measure_high", "measure_unit",
}

// runColumns is how many of the first columns tell one run's row from another's.
const runColumns = 4

func (t *training) logRow(g evolve.Generation) []string {
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', 7, 64) }
	course := t.trainer.Course()
	measured := []string{"", "", "", ""}
	measuredNow := func(p Point) bool { return p.Generation == g.Number && p.Known() }
	if i := slices.IndexFunc(t.plan.Curve, measuredNow); i >= 0 {
		value, unit := t.plan.Curve[i].Value, cmp.Or(t.plan.Curve[i].Unit, course.Unit)
		measured = []string{number(value.Mean), number(value.Low), number(value.High), unit}
		if value.LowerBound {
			measured[0], measured[2] = "", ""
		}
	}
	return append([]string{
		string(t.settings.Method), fmt.Sprint(t.settings.Seed), fmt.Sprint(g.Number), fmt.Sprint(g.Spent),
		fmt.Sprintf("%.3f", g.Elapsed.Seconds()), text.Cell(g.Size), number(g.MeanFitness), number(g.BestFitness),
		course.Fitness, number(g.Step),
	}, measured...)
}

// openLog starts the CSV of --log, or brings the log of a resumed run level with the checkpoint.
func (t *training) openLog() (err error) {
	if t.plan.Log == "" {
		return nil
	}
	path := t.besideModel(t.plan.Log)
	var rows [][]string
	if t.Resume && !files.IsDevice(path) {
		if rows, err = t.levelLog(path); err != nil {
			return text.InFile(path, fmt.Errorf("%w; move it away, and the log will be written anew", err))
		}
	}
	var start bytes.Buffer
	if err := csv.NewWriter(&start).WriteAll(slices.Insert(rows, 0, logColumns)); err != nil {
		return err
	}
	t.log, err = t.Files.StartFile(path, start.Bytes())
	return err
}

// levelLog returns the log's rows as they should be at the checkpoint. A run that was
// killed may have logged later generations, which are dropped. The checkpoint's
// generations are written anew; only in a very long run does the log have others.
func (t *training) levelLog(path string) (rows [][]string, _ error) {
	logged, err := readLog(path)
	if err != nil {
		return nil, err
	}
	last := 0
	for _, generation := range t.run.History() {
		last = generation.Number
		old, row := logged[last], t.logRow(generation)
		if old != nil && !slices.Equal(old[:runColumns], row[:runColumns]) && !t.Force {
			return nil, errors.New("this is the log of another run")
		}
		logged[last] = row
	}
	for _, number := range slices.Sorted(maps.Keys(logged)) {
		if number <= last {
			rows = append(rows, logged[number])
		}
	}
	return rows, nil
}

// readLog returns the whole rows of a log, by their generations.
func readLog(path string) (map[int][]string, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, files.Cause(err)
	}
	header := strings.Join(logColumns, ",")
	source, err := text.Decode(bytes.TrimRight(data, "\x00")) // A power cut may leave zeros at the end.
	if err != nil {
		return nil, err
	}
	firstLine, rest, _ := strings.Cut(source, "\n")
	blankFirst := firstLine == "" && strings.TrimSpace(rest) != ""
	if blankFirst || !strings.HasPrefix(header, strings.TrimSpace(firstLine)) {
		return nil, fmt.Errorf("this is not the run's log, whose first line is %s", header)
	}
	rest = rest[:strings.LastIndex(rest, "\n")+1] // A kill or a full disk may have cut the last row short.
	rows, err := csv.NewReader(strings.NewReader(firstLine + "\n" + rest)).ReadAll()
	if err != nil {
		return nil, err
	}
	byGeneration := map[int][]string{}
	for i := 1; i < len(rows); i++ {
		row := make([]string, len(logColumns)) // A log of an earlier release has fewer columns.
		copy(row, rows[i])
		number, err := strconv.Atoi(row[slices.Index(logColumns, "generation")])
		if err != nil {
			return nil, fmt.Errorf("row %d has no generation", i)
		}
		byGeneration[number] = row
	}
	return byGeneration, nil
}

func (t *training) addToLog(generation evolve.Generation) error {
	if t.log == nil {
		return nil
	}
	return csv.NewWriter(t.log).WriteAll([][]string{t.logRow(generation)})
}
