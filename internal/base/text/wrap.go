package text

import "strings"

// Wrap breaks s into lines between words. The caller says which lines fit, since a terminal measures them in cells
// and a plot in points. A word that is too long gets a line to itself.
func Wrap(s string, fits func(line string) bool) (lines []string) {
	for word := range strings.FieldsSeq(s) {
		if last := len(lines) - 1; last >= 0 && fits(lines[last]+" "+word) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
