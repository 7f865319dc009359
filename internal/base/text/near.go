package text

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hbollon/go-edlib"
)

// Fold gives the spelling under which names are compared: lower case, no
// space around, and "_" for "-".
func Fold(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
}

// Squeeze is [Fold] without breaks between words, so that "CMA-ES" is "cmaes"
// and "landingHeight" is "landing_height".
func Squeeze(name string) string { return breaks.Replace(Fold(name)) }

var breaks = strings.NewReplacer("_", "", " ", "")

// Choose returns the allowed name that word spells, whatever its letter case and
// the breaks between its words, or the error of [Unknown].
func Choose[Name ~string](kind, word string, allowed []Name) (Name, error) {
	for _, spell := range []func(string) string{Fold, Squeeze} {
		for _, name := range allowed {
			if spell(string(name)) == spell(word) {
				return name, nil
			}
		}
	}
	return "", Unknown(kind, word, allowed)
}

// mostSuggestions is how many equally near names are worth suggesting.
const mostSuggestions = 4

// Unknown says that word is no known name of its kind, what was probably
// meant, and what is allowed.
func Unknown[Name ~string](kind, word string, allowed []Name) error {
	message := fmt.Sprintf("unknown %s %s", kind, Quote(word))
	if near := nearest(word, allowed); len(near) > 0 && len(near) <= mostSuggestions {
		var quoted []string
		for _, name := range near {
			quoted = append(quoted, Quote(string(name)))
		}
		message += fmt.Sprintf(" (did you mean %s?)", List(quoted, "or"))
	}
	if len(allowed) > 0 {
		message += "; use " + List(allowed, "or")
	}
	return errors.New(message)
}

// Nearest returns the name that word is a slip for or the start of, or "" if
// none is close.
func Nearest[Name ~string](word string, names []Name) Name {
	if near := nearest(word, names); len(near) > 0 {
		return near[0]
	}
	return ""
}

// nearest returns all the names that are closest to word.
func nearest[Name ~string](word string, names []Name) (near []Name) {
	typed := Fold(strings.TrimLeft(word, "-"))
	slipsAllowed := min(max(len(typed)/3, 1), 3)
	fewest := slipsAllowed + 2
	for _, name := range names {
		known := Fold(strings.TrimLeft(string(name), "-"))
		slips := len(typed)
		if len(typed) <= len(known)+slipsAllowed {
			slips = edlib.OSADamerauLevenshteinDistance(typed, known)
		}
		if slips > slipsAllowed || slips >= len(typed) {
			isPart := strings.Contains(known, typed) || strings.HasPrefix(typed, known)
			if !isPart || min(len(typed), len(known)) < 3 {
				continue
			}
			slips = slipsAllowed + 1 // A part of a name ranks below any slip.
		}
		if slips < fewest {
			near, fewest = nil, slips
		}
		if slips == fewest {
			near = append(near, name)
		}
	}
	return near
}
