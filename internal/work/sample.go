package work

// A Sample sums up independent pairs of something gained, such as lines, and the
// losses that it cost. Its ratio is the gain per game.
type Sample struct {
	Count       float64 `json:"count"`
	WithLoss    float64 `json:"with_loss"`
	Gain        float64 `json:"gain"`
	Losses      float64 `json:"losses"`
	MostLosses  float64 `json:"most_losses"`
	GainSquares float64 `json:"gain_squares"`
	Products    float64 `json:"products"`
	LossSquares float64 `json:"loss_squares"`
}

// Add counts one pair.
func (s *Sample) Add(gain, losses float64) {
	// The conversions keep arm64 from fusing a product and a sum, which rounds differently.
	s.Count++
	s.Gain += gain
	s.GainSquares += float64(gain * gain)
	if losses > 0 {
		s.merge(Sample{WithLoss: 1, Losses: losses, MostLosses: losses, Products: float64(gain * losses), LossSquares: float64(losses * losses)})
	}
}

func (s *Sample) merge(more Sample) {
	s.Count += more.Count
	s.WithLoss += more.WithLoss
	s.Gain += more.Gain
	s.Losses += more.Losses
	s.MostLosses = max(s.MostLosses, more.MostLosses)
	s.GainSquares += more.GainSquares
	s.Products += more.Products
	s.LossSquares += more.LossSquares
}
