package setting

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flipstack/flipstack/internal/base/text"
)

var (
	// dottedThousands is how much of the world writes 1,000 or 2,500,000.
	dottedThousands = regexp.MustCompile(`(?i)^[1-9]\d{0,2}(\.\d{3})+[kmgbt]?$`)
	countSyntax     = regexp.MustCompile(
		`(?i)^([+-]?(?:\d+(?:_\d+)*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?(?:e[+-]?\d{1,2})?)([kmgbt]?)$`)
	numberSyntax = regexp.MustCompile(`(?i)^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$`)
)

// doubtThousands returns a remark on a number such as 1.000, and otherwise "".
func doubtThousands(s string) string {
	if s = strings.TrimSpace(s); !dottedThousands.MatchString(s) {
		return ""
	}
	return fmt.Sprintf("the dot in %s is read as a decimal point; if it groups thousands, write %s",
		s, strings.ReplaceAll(s, ".", ""))
}

func parseCount(s string, least, most int64) (int64, error) {
	count, err := parseWhole(s, least, most)
	if doubt := doubtThousands(s); err != nil && doubt != "" && most >= 1000 {
		return 0, fmt.Errorf("%w (%s)", err, doubt)
	}
	return count, err
}

func parseWhole(s string, least, most int64) (int64, error) {
	parts := countSyntax.FindStringSubmatch(strings.TrimSpace(s))
	if parts == nil && most < 1000 {
		return 0, fmt.Errorf("%s is not a whole number from %d to %d", text.Quote(s), least, most)
	}
	if parts == nil {
		return 0, fmt.Errorf("%s is not a count; write one like 20000, 20_000, 2e4 or 20k", text.Quote(s))
	}
	count, _ := new(big.Rat).SetString(strings.NewReplacer("_", "", ",", "").Replace(parts[1]))
	unit := map[string]int64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "b": 1e9, "t": 1e12}[strings.ToLower(parts[2])]
	count.Mul(count, big.NewRat(unit, 1))
	tooSmall := count.Cmp(big.NewRat(least, 1)) < 0
	switch {
	case !count.IsInt():
		return 0, fmt.Errorf("%s is not a whole number", text.Quote(s))
	case tooSmall && most >= NoLimit:
		return 0, fmt.Errorf("%s is too small; use %s or more", text.Quote(s), text.Count(least))
	case tooSmall || count.Cmp(big.NewRat(most, 1)) > 0:
		return 0, fmt.Errorf("%s is out of range; the limits are %s to %s",
			text.Quote(s), text.Count(least), text.Count(most))
	}
	return count.Num().Int64(), nil
}

func parseNumber(s string, least, most float64) (float64, error) {
	number, err := strconv.ParseFloat(s, 64)
	if err != nil || !numberSyntax.MatchString(s) || number < least || number > most {
		plain := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
		return 0, fmt.Errorf("%s is not a number from %s to %s", text.Quote(s), plain(least), plain(most))
	}
	return number, nil
}

func parseTime(s string) (time.Duration, error) {
	duration, err := time.ParseDuration(strings.ToLower(s))
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%s is not a time; write one above zero with its unit, like 90s, 5m or 1h30m",
			text.Quote(s))
	}
	return duration, nil
}

func parseSize(s string) (Dimensions, error) {
	width, height, err := text.ParseSize(s)
	return Dimensions{width, height}, err
}

func parseSeed(s string) (uint64, error) {
	seed, err := strconv.ParseUint(strings.TrimSpace(s), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is not a seed; use a decimal whole number from 0 to 18446744073709551615",
			text.Quote(s))
	}
	return seed, nil
}

func parseSwitch(s string) (bool, error) {
	on, err := strconv.ParseBool(s)
	if err != nil {
		return false, fmt.Errorf("%s is not true or false; the flag needs no value", text.Quote(s))
	}
	return on, nil
}

func parseOnOff(s string) (bool, error) {
	switch text.Fold(s) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither on nor off", text.Quote(s))
}

func parsePath(s string) (string, error) {
	if s == "" {
		return "", errors.New("the name is empty")
	}
	return s, nil
}
