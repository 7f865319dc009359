package solve

import (
	"fmt"

	"github.com/flipstack/flipstack/internal/base/text"
)

// notes keeps each message once, with the first board that it applies to.
type notes struct {
	inOrder []*note
	byText  map[string]*note
}

type note struct {
	where, text string
	others      int
}

func (n *notes) add(input Input, line int, message string) {
	if known := n.byText[message]; known != nil {
		known.others++
		return
	}
	if n.byText == nil {
		n.byText = map[string]*note{}
	}
	n.byText[message] = &note{where: fmt.Sprintf("%s, line %d", input.Name, line), text: message}
	n.inOrder = append(n.inOrder, n.byText[message])
}

// Notes says what was assumed, what may have been meant otherwise, and which answers are unproven.
func (b *Batch) Notes() (lines []string) {
	for _, n := range b.notes.inOrder {
		where := n.where
		if n.others > 0 {
			where += " and " + text.Plural(n.others, "other board")
		}
		lines = append(lines, where+": "+n.text)
	}
	return lines
}
