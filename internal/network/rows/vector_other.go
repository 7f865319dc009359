//go:build !amd64 && !arm64

package rows

func vectorSum(*Row, []Row, []uint16) bool       { return false }
func vectorMix(*Row, []Row, []float32, int) bool { return false }
