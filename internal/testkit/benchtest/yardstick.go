// Package benchtest lets benchmarks state their speed as a multiple of the
// yardstick, measured in the same run.
package benchtest

import (
	"fmt"
	"os/exec"
	"sync"
	"testing"
)

var measure = sync.OnceValues(func() (float64, error) {
	out, err := exec.Command("go", "run", "github.com/flipstack/flipstack/cmd/yardstick").Output()
	if err != nil {
		return 0, err
	}
	var perSecond float64
	_, err = fmt.Sscanf(string(out), "%f pieces/s", &perSecond)
	return perSecond, err
})

// Report adds a benchmark's speed, in units a second and in yardsticks (Y).
// Call it after the timed loop, with the units of work that the loop did in all.
func Report(b *testing.B, work float64, unit string) {
	b.Helper()
	b.StopTimer()
	yardstick, err := measure()
	if err != nil {
		b.Fatalf("running the yardstick: %v", err)
	}
	perSecond := work / b.Elapsed().Seconds()
	b.ReportMetric(perSecond, unit+"/s")
	b.ReportMetric(perSecond/yardstick, "Y")
}
