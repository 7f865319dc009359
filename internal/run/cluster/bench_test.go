package cluster

import (
	"slices"
	"testing"
	"time"

	"github.com/flipstack/flipstack/agent/assess"
	"github.com/flipstack/flipstack/internal/testkit/benchtest"
)

// BenchmarkTwoWorkers times whole commands on two one-core workers and on two
// local cores, by turns. The server and the coordinator share the machine.
func BenchmarkTwoWorkers(b *testing.B) {
	q := startServer(b, "").queue(b)
	q.worker()
	q.worker()
	q.lists(2)
	for _, c := range []struct{ name, commandLine string }{
		{"eval-games", "eval dt20 --games 64 --max-pieces 2M"},
		{"train", "train --from dt10 --size 10x8 --preview 1 --population 1000 --generations 5"},
		{"long-train", "train --from dt10 --size 10x8 --preview 1 --population 1000 --generations 20"},
		{"default-eval", "eval dt10"},
		{"small-train", "train --budget 4M"},
	} {
		b.Run(c.name, func(b *testing.B) {
			timed := func(flags string) float64 {
				start := time.Now()
				launch(b, b.TempDir(), c.commandLine+flags).exits(0)
				return time.Since(start).Seconds()
			}
			var local, cluster float64
			for b.Loop() {
				local += timed(" --workers 2")
				cluster += timed(q.flags)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(local/float64(b.N), "local-s")
			b.ReportMetric(cluster/float64(b.N), "cluster-s")
			b.ReportMetric(cluster/local, "ratio")
		})
	}
}

// BenchmarkParcelCost sends parcels of next to no work, and reports the CPU time
// that each costs the server, less what it takes to start.
func BenchmarkParcelCost(b *testing.B) {
	b.Run("together", func(b *testing.B) { benchmarkParcels(b, 2, 1000) })
	b.Run("alone", func(b *testing.B) { benchmarkParcels(b, 300, 1) })
}

func benchmarkParcels(b *testing.B, batches, perBatch int) {
	cpu := func(p *process) time.Duration {
		p.kill()
		return p.ProcessState.UserTime() + p.ProcessState.SystemTime()
	}
	startUp := cpu(startServer(b, "").process)
	s := startServer(b, "")
	q := s.queue(b)
	launch(b, b.TempDir(), "worker --workers 32"+q.flags)
	q.lists(32)
	r := q.runner(new(transcript))
	one, err := pack([]assess.Task{trialTask(b, 1)}, 1, r.playing)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		for range batches {
			if left, err := r.runBatch(b.Context(), slices.Repeat(one, perBatch), func(int, assess.Result) {}); err != nil || left != nil {
				b.Fatal(len(left), err)
			}
		}
	}
	parcels := float64(b.N * batches * perBatch)
	benchtest.Report(b, parcels, "parcels")
	b.ReportMetric((cpu(s.process)-startUp).Seconds()*1000/parcels, "server-ms/parcel")
}
