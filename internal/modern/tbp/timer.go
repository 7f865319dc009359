package tbp

import (
	"context"
	"time"

	"github.com/flipstack/flipstack/internal/modern/cputime"
)

// A timer gives a bot its think time. The protocol has no limit to send: a bot
// thinks from when it has a position until it is asked for its move.
//
// A bot can't be stopped on the dot, and answering takes time too. So the timer
// keeps an account, and takes what one move ran over from the next.
type timer struct {
	group *cputime.Group
	// free is what the bot used before its first move, and due what it may have used by the end of this move.
	free, due time.Duration
	// cores is how many cores the bot kept busy on its last move, and at least 1.
	cores float64
	// byClock is true if the bot's CPU time can't be measured. Then charged is its time up to
	// the start of this move, which was at opened.
	byClock bool
	charged time.Duration
	opened  time.Time
}

const (
	// A bot carries over at most a quarter of a move's time, and owes at most the time of a few moves.
	mostCredit, mostDebt = 0.25, 8
	// leastShare of its time is left to a bot however much it owes.
	leastShare = 0.25
	// A move ends within 1/slack of its time, and the rest is carried over.
	slack = 8
	// A bot that has slept for a move's time, or for longestIdle, has finished thinking.
	longestIdle = 50 * time.Millisecond
	// A shorter nap than this would cost more than it measures.
	shortestNap, longestNap = 500 * time.Microsecond, 20 * time.Millisecond
)

func newTimer(pid int, outOfReach bool) timer {
	group := &cputime.Group{Leader: pid}
	return timer{group: group, free: group.Used(), cores: 1, byClock: outOfReach || !cputime.OfGroups}
}

func (t *timer) used() time.Duration {
	if t.group == nil || t.byClock {
		return t.charged
	}
	return t.group.Used() - t.free
}

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }

// allow opens a move of a suspended bot, and returns the time that it gets.
func (t *timer) allow(think time.Duration) time.Duration {
	used := t.used()
	t.charged, t.opened = used, time.Now()
	balance := min(max(t.due-used, -scale(think, mostDebt)), scale(think, mostCredit))
	t.due = used + balance + think
	return max(balance+think, scale(think, leastShare))
}

// endMove closes the move that allow opened.
func (t *timer) endMove() {
	if t.byClock {
		t.charged += time.Since(t.opened)
	}
}

// wait returns when the bot has used some time, or has stopped using any.
func (t *timer) wait(ctx context.Context, l *link, think time.Duration) error {
	if t.byClock {
		return nap(ctx, l, think)
	}
	began, first := time.Now(), t.used()
	used := first
	var quiet, waited time.Duration
	// The last bound is for a bot that is kept from running, or only trickles.
	for left := think; left > think/slack && waited < 20*think+l.timeout; left = think - (used - first) {
		// A bot that is waiting for a core is not worth waking for every moment.
		length := min(max(scale(left, 1/t.cores), min(waited, think)/4, shortestNap), longestNap)
		if err := nap(ctx, l, length); err != nil {
			return err
		}
		before := used
		used = t.used()
		waited += length
		quiet += length
		if used-before > length/4 {
			quiet = 0
		}
		if quiet < min(think, longestIdle) {
			continue
		}
		if !t.asleep() {
			quiet = 0
			continue
		}
		// A launcher or a relay sleeps while the bot thinks somewhere else.
		if used-first < quiet && t.group.ReachesOut() {
			t.byClock = true
			return nap(ctx, l, think-time.Since(began))
		}
		break
	}
	t.cores = max(float64(used-first)/float64(time.Since(began)), 1)
	return nil
}

// asleep tells a bot that has finished from a bot that is only waiting for a core.
func (t *timer) asleep() bool {
	if t.group.Runnable() {
		return false
	}
	t.group.Recount() // It may be waiting for a new child.
	return !t.group.Runnable()
}

func nap(ctx context.Context, l *link, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-l.broken:
		return l.failure("closed its output")
	case <-ctx.Done():
		return ctx.Err()
	}
}
