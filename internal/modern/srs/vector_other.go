//go:build !amd64

package srs

type vectorFlood struct{}

func (*vectorFlood) find(*System, *Board, int) (count int, ok bool) { return 0, false }
func (*vectorFlood) list(_ *System, list []Move, _, _ int) []Move   { return list }
