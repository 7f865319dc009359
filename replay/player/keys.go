package player

import (
	"slices"
	"unicode"

	"github.com/gdamore/tcell/v2"
)

// An action is what a key stands for.
type action int

const (
	nothing action = iota
	quit
	showHelp
	pause

	stepForward
	stepBack
	skipForward
	skipBack
	faster
	slower
	toggleFlatOut
	toStart
	toEnd
	toHighest
	askMove
	toggleWhy

	typeCharacter
	erase
	confirm
	dismiss

	left
	right
	up
	down
	commit
	hint
	toggleHints
)

// A binding ties keys to an action. The help and the footer are made from bindings.
type binding struct {
	action action
	runes  string
	keys   []tcell.Key
	// name and about make a line of the help, and label and brief an entry of
	// the footer. Either pair may be empty.
	name, about  string
	label, brief string
}

func actionOf(bindings []binding, key *tcell.EventKey) action {
	for _, b := range bindings {
		if slices.Contains(b.keys, key.Key()) ||
			key.Key() == tcell.KeyRune && slices.Contains([]rune(b.runes), unicode.ToLower(key.Rune())) {
			return b.action
		}
	}
	return nothing
}

func special(keys ...tcell.Key) []tcell.Key { return keys }

func withCommonKeys(bindings ...binding) []binding {
	return append(bindings,
		binding{showHelp, "?", special(tcell.KeyF1), "?", "list the keys", "?", "keys"},
		binding{quit, "q", nil, "q", "quit", "q", "quit"},
	)
}

// viewerKeys takes what the space bar does now.
func viewerKeys(flip bool, space string) []binding {
	keys := withCommonKeys(
		binding{pause, " p", nil, "Space  p", "pause, or go on", "space", space},
		binding{stepForward, ".", special(tcell.KeyRight), "Right  .", "one move forward", "←→", "step"},
		binding{stepBack, ",", special(tcell.KeyLeft), "Left  ,", "one move back", "", ""},
		binding{skipForward, "]", special(tcell.KeyPgDn), "PgDn  ]", "100 moves forward", "", ""},
		binding{skipBack, "[", special(tcell.KeyPgUp), "PgUp  [", "100 moves back", "", ""},
		binding{faster, "+=", special(tcell.KeyUp), "Up  +", "faster", "↑↓", "speed"},
		binding{slower, "-_", special(tcell.KeyDown), "Down  -", "slower", "", ""},
		binding{toggleFlatOut, "f", nil, "f", "as fast as it can go, and back", "", ""},
		binding{askMove, "g:", nil, "g", "go to a move by its number", "g", "go to"},
		binding{toStart, "0", special(tcell.KeyHome), "Home  0", "go to the start", "", ""},
		binding{toEnd, "e$", special(tcell.KeyEnd), "End  e", "go to the end", "", ""},
		binding{toHighest, "h", nil, "h", "go to the highest stack", "h", "highest"},
		binding{toggleWhy, "wy", nil, "w", "hide or show why", "w", "why"},
		binding{action: quit, keys: special(tcell.KeyEscape)},
		binding{name: "Mouse", about: "click or drag on the timeline"},
	)
	return slices.DeleteFunc(keys, func(b binding) bool { return flip && b.action == toHighest })
}

func promptKeys() []binding {
	return []binding{
		{action: typeCharacter, runes: "0123456789"},
		{action: erase, keys: special(tcell.KeyBackspace, tcell.KeyDelete)},
		{action: confirm, keys: special(tcell.KeyEnter), label: "enter", brief: "go"},
		{action: dismiss, keys: special(tcell.KeyEscape), label: "esc", brief: "cancel"},
		{action: quit, runes: "q"},
	}
}

func withHintKeys(bindings ...binding) []binding {
	return withCommonKeys(append(bindings,
		binding{hint, "h", nil, "h", "a hint for this move", "h", "hint"},
		binding{toggleHints, "t", nil, "t", "a hint for every move, or stop", "", ""},
	)...)
}

func tetrisKeys() []binding {
	return withHintKeys(
		binding{left, "a", special(tcell.KeyLeft), "Left  a", "move left", "←→", "move"},
		binding{right, "d", special(tcell.KeyRight), "Right  d", "move right", "", ""},
		binding{up, "w", special(tcell.KeyUp), "Up  w", "turn", "↑", "turn"},
		binding{down, "s", special(tcell.KeyDown), "Down  s", "one row down; lock if it rests", "↓", "lower"},
		binding{commit, " ", nil, "Space", "drop and lock", "space", "drop"},
		binding{pause, "p", nil, "p", "pause, or go on", "p", "pause"},
	)
}

func flipKeys() []binding {
	return withHintKeys(
		binding{name: "Mouse", about: "press a cell", label: "click", brief: "press"},
		binding{left, "a", special(tcell.KeyLeft), "Arrows  a d w s", "move the cursor", "←→↑↓", "move"},
		binding{action: right, runes: "d", keys: special(tcell.KeyRight)},
		binding{action: up, runes: "w", keys: special(tcell.KeyUp)},
		binding{action: down, runes: "s", keys: special(tcell.KeyDown)},
		binding{commit, " ", special(tcell.KeyEnter), "Space  Enter", "press the cell at the cursor", "space", "press"},
	)
}
