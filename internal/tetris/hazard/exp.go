package hazard

import "math"

// The exponential and the logarithm of package math round differently on different CPUs, and
// learning would magnify the difference. These two are the same everywhere, and right to 4 digits.

func exp(x float32) float32 {
	const least = -80 // keeps the result a normal float32
	twos := float32(max(x, least) * math.Log2E)
	whole := int32(twos+127.5) - 127
	r := float32((twos - float32(whole)) * math.Ln2)
	series := 1.0/6 + float32(r*(1.0/24))
	series = 0.5 + float32(r*series)
	series = 1 + float32(r*series)
	series = 1 + float32(r*series)
	return float32(series * math.Float32frombits(uint32(whole+127)<<23))
}

// log takes a positive number.
func log(x float32) float32 {
	fraction, twos := math.Frexp(float64(x))
	z := float32(fraction-math.Sqrt2/2) / float32(fraction+math.Sqrt2/2)
	series := 2 + float32(float32(z*z)*(2.0/3))
	return float32(z*series) + float32((float32(twos)-0.5)*math.Ln2)
}
