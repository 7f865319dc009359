//go:build unix

package gymserver

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// eager returns in as an eagerReader if it can be polled.
func eager(in io.Reader) io.Reader {
	file, ok := in.(*os.File)
	if !ok {
		return in
	}
	watched := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLIN}}
	return &eagerReader{Reader: in, ready: func() bool {
		n, _ := unix.Poll(watched, 0)
		return n > 0
	}}
}
