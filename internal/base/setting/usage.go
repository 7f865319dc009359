package setting

import (
	"errors"
	"fmt"
)

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks err, which may be nil, as a fault in what the user chose.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Usagef is [Usage] of a formatted error.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }

// OfFile marks err, which may be nil, as the fault of a file that a setting names. [Usage] can't change that.
func OfFile(err error) error {
	if err == nil {
		return nil
	}
	return fileError{err}
}

// IsUsage reports whether err was marked by [Usage], and not by [OfFile].
func IsUsage(err error) bool {
	return errors.As(err, new(usageError)) && !errors.As(err, new(fileError))
}
