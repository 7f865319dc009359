package work

import "testing"

func TestASpikeThreatensMoreThanTheSameRowsSpreadOut(t *testing.T) {
	threat := func(sent ...int) (total int64) {
		var opponent pressure
		for _, rows := range sent {
			total += opponent.send(rows)
		}
		return total
	}
	for _, c := range []struct {
		sent []int
		want int64
	}{
		{[]int{4, 0, 0, 0, 4, 0, 0, 0, 4}, 3 * 4 * 4 * 4},
		{[]int{12}, 12 * 12 * 12},
		{[]int{6, 6}, 6*6*6 + 11*11*11 - 5*5*5},
		{[]int{99, 2}, FullThreat + 2*2*2}, // The opponent has lost, and a new game begins.
	} {
		if got := threat(c.sent...); got != c.want {
			t.Errorf("%v threatens %d, want %d", c.sent, got, c.want)
		}
	}
}
