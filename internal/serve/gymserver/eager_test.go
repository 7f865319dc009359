package gymserver

import (
	"strings"
	"testing"
)

func TestPollingFollowsTheClientsPace(t *testing.T) {
	const reads = 5000
	var quick, polled bool
	reader := eagerReader{Reader: strings.NewReader(""), ready: func() bool {
		polled = true
		return quick
	}}
	countPolls := func() (polls int) {
		for range reads {
			polled = false
			if reader.Read(nil); polled {
				polls++
			}
		}
		return polls
	}
	if polls := countPolls(); polls > reads/200 {
		t.Errorf("%d of %d reads poll for a slow client", polls, reads)
	}
	quick = true
	if polls := countPolls(); polls < reads-mostRests {
		t.Errorf("only %d of %d reads poll once the client is quick", polls, reads)
	}
	// On a shared core, input is either there at once or kept away by the polling itself.
	quick = false
	if polls := countPolls(); polls > reads/mostRests+1 {
		t.Errorf("%d of %d reads poll, so input that was there at once has counted as a gain", polls, reads)
	}
}
