package fumen

import (
	"regexp"
	"strings"
)

// A Quiz is the pieces that a comment such as "#Q=[I](T)SZO" gives to play, as letters.
// The zero value is no quiz.
type Quiz struct {
	Hold  string
	Queue string // the current piece first
	// sequel follows a semicolon in the comment, and may be the next quiz.
	sequel string
}

var quizComment = regexp.MustCompile(`^#Q=\[([IOTSZJL]?)\]\(([IOTSZJL]?)\)([IOTSZJL]*);?(.*)`)

func quizOf(comment string) Quiz {
	match := quizComment.FindStringSubmatch(strings.ToUpper(strings.Join(strings.Fields(comment), "")))
	switch {
	case match == nil:
		return Quiz{}
	case match[2] == "": // With no current piece, the held piece comes out.
		return Quiz{Queue: match[1] + match[3], sequel: match[4]}
	}
	return Quiz{Hold: match[1], Queue: match[2] + match[3], sequel: match[4]}
}

// after returns what is left once a piece is placed. A piece that the quiz doesn't offer changes nothing.
func (q Quiz) after(placed string) Quiz {
	if q.Queue == "" {
		return q
	}
	switch current, next := q.Queue[:1], q.Queue[1:]; {
	case placed == current:
		q.Queue = next
	case placed == q.Hold:
		q.Hold, q.Queue = current, next
	case q.Hold == "" && strings.HasPrefix(next, placed):
		q.Hold, q.Queue = current, next[1:]
	}
	if q.Queue == "" {
		q.Hold, q.Queue = "", q.Hold
	}
	if q.Queue == "" {
		return quizOf(q.sequel)
	}
	return q
}
