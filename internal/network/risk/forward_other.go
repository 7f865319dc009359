//go:build !amd64 && !arm64

package risk

func forward(n *Network, inputs []uint16) (direct, layered int32) { return forwardPortable(n, inputs) }
