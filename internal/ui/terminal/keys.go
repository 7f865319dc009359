package terminal

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"github.com/flipstack/flipstack/internal/game/ability"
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
	toggleFullSpeed
	toStart
	toEnd
	toHighest
	askMove
	toggleWhy
	switchSide
	practise
	nextMistake
	previousMistake
	worstMistake
	followLine

	typeCharacter
	erase
	confirm
	dismiss

	hint
	toggleHints
	undo
	restart
	dealAgain
	// firstControl and the actions after it stand for a game's own keys, in order.
	firstControl
)

// A binding ties keys to an action. The help and the footer are made from bindings.
type binding struct {
	action action
	// runes are characters, and special other keys by tcell's names, as in "Left Enter".
	runes, special string
	// name and about make a line of the help, and label and brief an entry of
	// the footer. Either pair may be empty.
	name, about  string
	label, brief string
}

func actionOf(bindings []binding, key *tcell.EventKey) action {
	for _, b := range bindings {
		if slices.Contains(strings.Fields(b.special), tcell.KeyNames[key.Key()]) ||
			key.Key() == tcell.KeyRune && slices.Contains([]rune(b.runes), unicode.ToLower(key.Rune())) {
			return b.action
		}
	}
	return nothing
}

func withCommonKeys(bindings ...binding) []binding {
	return append(bindings,
		binding{showHelp, "?", "F1", "?", "list the keys", "?", "keys"},
		binding{quit, "q", "", "q", "quit", "q", "quit"},
	)
}

// viewerKeys lists the viewer's keys. space says what the space bar does now.
func viewerKeys(stacks, alone bool, space string) []binding {
	keys := withCommonKeys(
		binding{pause, " p", "", "Space  p", "pause, or go on", "space", space},
		binding{stepForward, ".", "Right", "Right  .", "one move forward", "←→", "step"},
		binding{stepBack, ",", "Left", "Left  ,", "one move back", "", ""},
		binding{skipForward, "]", "PgDn", "PgDn  ]", "100 moves forward", "", ""},
		binding{skipBack, "[", "PgUp", "PgUp  [", "100 moves back", "", ""},
		binding{faster, "+=", "Up", "Up  +", "faster", "↑↓", "speed"},
		binding{slower, "-_", "Down", "Down  -", "slower", "", ""},
		binding{toggleFullSpeed, "f", "", "f", "as fast as it can go, and back", "", ""},
		binding{askMove, "g:", "", "g", "go to a move by its number", "g", "go to"},
		binding{toStart, "0", "Home", "Home  0", "go to the start", "", ""},
		binding{toEnd, "e$", "End", "End  e", "go to the end", "", ""},
		binding{toHighest, "h", "", "h", "go to the highest stack", "h", "highest"},
		binding{toggleWhy, "wy", "", "w", "hide or show why", "w", "why"},
		binding{action: quit, special: "Esc"},
		binding{name: "Mouse", about: "click or drag on the timeline"},
	)
	return slices.DeleteFunc(keys, func(b binding) bool {
		return !stacks && b.action == toHighest || !alone && b.action == toggleWhy
	})
}

func promptKeys() []binding {
	return []binding{
		{action: typeCharacter, runes: "0123456789"},
		{action: erase, special: "Backspace Delete"},
		{action: confirm, special: "Enter", label: "enter", brief: "go"},
		{action: dismiss, special: "Esc", label: "esc", brief: "cancel"},
		{action: quit, runes: "q"},
	}
}

// playKeys lists a game's own keys, the keys of every game, and some more.
func playKeys(controls []ability.Key, more ...binding) (bindings []binding) {
	for i, key := range controls {
		b := binding{firstControl + action(i), key.Runes, key.Special, key.Name, key.About, key.Label, key.Brief}
		if key.Runes == ability.Pause.Runes {
			b.action = pause
		}
		bindings = append(bindings, b)
	}
	bindings = append(bindings,
		binding{hint, "h", "", "h", "a hint for this move", "h", "hint"},
		binding{toggleHints, "t", "", "t", "a hint for every move, or stop", "", ""},
		binding{undo, "u", "Backspace", "u  Backspace", "take back a move", "u", "undo"},
	)
	return withCommonKeys(append(bindings, more...)...)
}
