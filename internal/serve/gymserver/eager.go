package gymserver

import (
	"io"
	"time"
)

const (
	// pollTime outlasts a quick client's turn, even one that has to wake first.
	pollTime  = 100 * time.Microsecond
	mostRests = 1024
)

// An eagerReader polls for a moment before it sleeps, since waking a process takes
// several times as long as a step. Polling in vain makes it sleep at once for ever
// more reads, so a slow client, or one that needs this core, loses next to nothing.
type eagerReader struct {
	io.Reader
	ready func() bool
	// rests counts the reads that will not poll, and backoff is what the next miss sets it to.
	rests, backoff int
}

func (r *eagerReader) Read(data []byte) (int, error) {
	switch {
	case r.rests > 0:
		r.rests--
	case r.ready():
		// Input that is there already shows no gain from polling: the client may have just had this core.
	case r.poll():
		r.backoff = r.backoff * 7 / 8
	default:
		r.rests, r.backoff = r.backoff, min(2*r.backoff+8, mostRests)
	}
	return r.Reader.Read(data)
}

// poll reports whether input came in time. What came while this process was kept waiting doesn't count.
func (r *eagerReader) poll() bool {
	for start := time.Now(); ; {
		ready := r.ready()
		if late := time.Since(start) > pollTime; late || ready {
			return !late
		}
	}
}
