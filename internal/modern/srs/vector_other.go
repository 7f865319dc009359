//go:build !amd64

package srs

type vectorFlood struct{}

func (*vectorFlood) find(*Board, int) (count int, ok bool) { return 0, false }
func (*vectorFlood) list(list []Move, _, _ int) []Move     { return list }
