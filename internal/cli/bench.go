package cli

import (
	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/run/bench"
)

var benchTimeFlag = setting.Time("time", "repeat each case for this long").Default("0.5s")

func benchCommand(e *Extension) frame.Command {
	return frame.Command{
		Name:    "bench",
		Summary: "Time fixed workloads, and sign their moves",
		About: "Each case plays the same games every time. Its signature is a hash of the moves, and is the same on " +
			"every machine, kernel and number of workers. FLIPSTACK_KERNEL=avx2 or portable chooses a slower kernel.",
		Examples: []string{"bench", "bench --workers 1 --json"},
		Flags:    []setting.Setting{benchTimeFlag, WorkersFlag, frame.JSONFlag},
		Run:      e.Bind(runBench),
	}
}

func runBench(c *Call) error {
	report := struct {
		Kernel  string         `json:"kernel"`
		Workers int            `json:"workers"`
		Cases   []bench.Result `json:"cases"`
	}{Kernel: agent.Kernel(), Workers: assess.Local{Workers: c.Workers()}.Capacity().Workers}

	cases := bench.Cases()
	progress := c.Progress("timing", int64(len(cases)))
	defer progress.Done()
	rows := [][]string{{"Case", "Pieces a second", "Signature"}}
	for i, workload := range cases {
		progress.Update(int64(i), workload.Name)
		result, err := workload.Run(c.Context, report.Workers, benchTimeFlag.Get(c))
		if err != nil {
			return err
		}
		report.Cases = append(report.Cases, result)
		rows = append(rows, []string{result.Name, text.Count(int64(result.PiecesPerSecond)), result.Signature})
	}
	progress.Done()
	if c.JSON() {
		return c.PrintJSON(report)
	}
	c.Printf("Kernel %s, %s\n\n", report.Kernel, text.Plural(report.Workers, "worker"))
	c.PrintTable("lrl", rows)
	return nil
}
