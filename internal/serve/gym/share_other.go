//go:build !unix

package gym

import "errors"

func mapFile(int, int) ([]byte, error) { return nil, errors.New("this system passes no descriptors") }

func unmap([]byte) {}
