//go:build !amd64

package kernel

var instructionSets []*instructionSet
