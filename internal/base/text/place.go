package text

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error is a fault at a place in a text. Lines and columns count from 1, and
// columns count characters. A field that is zero is left out of the message.
type Error struct {
	File         string
	Line, Column int
	Cause        error
}

func (e *Error) Error() string {
	var place []string
	if e.File != "" {
		place = append(place, Safe(e.File))
	}
	if e.Line > 0 {
		place = append(place, fmt.Sprint("line ", e.Line))
	}
	if e.Column > 0 {
		place = append(place, fmt.Sprint("column ", e.Column))
	}
	if len(place) == 0 {
		return e.Cause.Error()
	}
	return strings.Join(place, ", ") + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns an [Error] at a line and column.
func Errorf(line, column int, format string, args ...any) error {
	return &Error{Line: line, Column: column, Cause: fmt.Errorf(format, args...)}
}

// ErrorAt returns an [Error] at a byte offset into source.
func ErrorAt(source string, offset int, format string, args ...any) error {
	before := source[:min(max(offset, 0), len(source))]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return Errorf(strings.Count(before, "\n")+1, utf8.RuneCountInString(before[lineStart:])+1, format, args...)
}

// InFile adds a file's name to err, which may be nil.
func InFile(file string, err error) error {
	if err == nil {
		return nil
	}
	if placed, ok := errors.AsType[*Error](err); ok && error(placed) == err && placed.File == "" {
		return &Error{File: file, Line: placed.Line, Column: placed.Column, Cause: placed.Cause}
	}
	return &Error{File: file, Cause: err}
}
