package modern

import (
	"cmp"
	"fmt"
	"strings"
)

// A Clear is all that a placement's attack depends on.
type Clear struct {
	Lines int
	Spin  Spin
	// Combo counts the clears in a row just before this clear.
	Combo int
	// BackToBack is true if this clear and the previous clear were both difficult.
	BackToBack bool
	// Perfect is true if the clear left the board empty.
	Perfect bool
	// Chain is [Position.Chain] just before this clear.
	Chain int
	// Garbage is true if a cleared row was garbage. Like [Position.GarbageRows], it needs rules that reward it.
	Garbage bool
	// Piece is the piece placed, which only names a spin.
	Piece Piece
}

// Difficult reports whether rows were cleared by a spin, or four at once.
func (c Clear) Difficult() bool { return c.Lines == 4 || c.Lines > 0 && c.Spin != NoSpin }

// Name returns what players call the clear, as in "back-to-back T-spin double,
// combo 2". It is "" for a placement that neither clears nor spins.
func (c Clear) Name() string {
	var words []string
	if c.BackToBack {
		words = append(words, "back-to-back")
	}
	if c.Spin != NoSpin {
		words = append(words, cmp.Or(c.Piece, T).String()+"-spin")
	}
	if c.Spin == Mini {
		words = append(words, "mini")
	}
	if c.Lines >= 1 && c.Lines <= 4 {
		words = append(words, [...]string{"single", "double", "triple", "tetris"}[c.Lines-1])
	}
	name := strings.Join(words, " ")
	if c.Combo > 0 {
		name += fmt.Sprintf(", combo %d", c.Combo)
	}
	if c.Perfect {
		name += ", perfect clear"
	}
	return name
}
