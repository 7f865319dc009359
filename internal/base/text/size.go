package text

import (
	"fmt"
	"regexp"
	"strconv"
)

var sizeSyntax = regexp.MustCompile(`^\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*$`)

// ParseSize reads a size such as "10x20". It checks no limits.
func ParseSize(source string) (width, height int, err error) {
	match := sizeSyntax.FindStringSubmatch(source)
	if match == nil {
		return 0, 0, fmt.Errorf("%s is not a size; write the width, an x and the height, like 10x20", Quote(source))
	}
	width, _ = strconv.Atoi(match[1]) // Nine digits always fit.
	height, _ = strconv.Atoi(match[2])
	return width, height, nil
}
