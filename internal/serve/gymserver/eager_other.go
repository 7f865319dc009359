//go:build !unix

package gymserver

import "io"

func eager(in io.Reader) io.Reader { return in }
