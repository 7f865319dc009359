//go:build unix

package gym

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// mapFile makes a marked file at least size bytes long, and maps those bytes.
func mapFile(descriptor, size int) ([]byte, error) {
	mark := make([]byte, len(shareMark))
	if _, err := unix.Pread(descriptor, mark, 0); err != nil {
		return nil, err
	}
	if string(mark) != shareMark {
		return nil, fmt.Errorf("its file does not start with %q", shareMark)
	}
	// Written zeros claim their room now: in a mapped hole, a full disk would be a crash.
	zeros := make([]byte, min(size, 1<<20))
	for at := len(mark); at < size; {
		n, err := unix.Pwrite(descriptor, zeros[:min(len(zeros), size-at)], int64(at))
		if err != nil {
			return nil, err
		}
		at += n
	}
	return unix.Mmap(descriptor, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

func unmap(memory []byte) { unix.Munmap(memory) }
