package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Select reads a list of features such as "dt,-holes,bumpiness". A word adds a
// named set or a feature, or removes it if the word starts with "-". The function resolve
// spells a feature's name as it is defined, or says why there is no such feature.
func Select(list string, sets map[string][]string, resolve func(string) (string, error)) (chosen []string, err error) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		word, remove := strings.CutPrefix(word, "-")
		names, isSet := sets[Fold(word)]
		if !isSet {
			names = []string{word}
		}
		for _, name := range names {
			if name, err = resolve(name); err != nil {
				return nil, err
			}
			switch at := slices.Index(chosen, name); {
			case remove && at >= 0:
				chosen = slices.Delete(chosen, at, at+1)
			case remove && !isSet:
				return nil, fmt.Errorf("can't remove %s: there is nothing to remove "+
					"until a set that holds it is named", name)
			case !remove && at < 0:
				chosen = append(chosen, name)
			}
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("no features are chosen")
	}
	return chosen, nil
}
