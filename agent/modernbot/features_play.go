package modernbot

import (
	"slices"

	"github.com/flipstack/flipstack/env/modern"
)

// playFeatures read only what a [playKey] holds, so their sum can be cached.
var playFeatures = slices.Concat(clearFeatures, chainFeatures)

var clearFeatures = Set{
	{Name: "attack", OfMove: true, Spread: 1.5, About: "rows of attack",
		Measure: func(o *Outcome) int { return o.Attack }},
	{Name: "single", OfMove: true, Spread: 0.6, About: "one row cleared without a spin",
		Measure: func(o *Outcome) int { return o.cleared(1, modern.NoSpin) }},
	{Name: "double", OfMove: true, Spread: 0.5, About: "two rows cleared without a spin",
		Measure: func(o *Outcome) int { return o.cleared(2, modern.NoSpin) }},
	{Name: "triple", OfMove: true, Spread: 0.5, About: "three rows cleared without a spin",
		Measure: func(o *Outcome) int { return o.cleared(3, modern.NoSpin) }},
	{Name: "tetris", OfMove: true, Spread: 0.4, About: "four rows cleared",
		Measure: func(o *Outcome) int { return o.cleared(4, modern.NoSpin) }},
	{Name: "spin_mini", OfMove: true, Spread: 0.5, About: "rows cleared by a mini spin",
		Measure: func(o *Outcome) int { return o.Clear.Lines * oneIf(o.Clear.Spin == modern.Mini) }},
	{Name: "spin_single", OfMove: true, Spread: 0.5, About: "a T-spin single",
		Measure: func(o *Outcome) int { return o.cleared(1, modern.Full) }},
	{Name: "spin_double", OfMove: true, Spread: 0.4, About: "a T-spin double",
		Measure: func(o *Outcome) int { return o.cleared(2, modern.Full) }},
	{Name: "spin_triple", OfMove: true, Spread: 0.3, About: "a T-spin triple",
		Measure: func(o *Outcome) int { return o.cleared(3, modern.Full) }},
	{Name: "perfect_clear", OfMove: true, Spread: 0.3, About: "a clear that empties the board",
		Measure: func(o *Outcome) int { return oneIf(o.Clear.Perfect) }},
	{Name: "back_to_back_clear", OfMove: true, Spread: 0.7, About: "a difficult clear that follows another",
		Measure: func(o *Outcome) int { return oneIf(o.Clear.BackToBack) }},
	{Name: "combo_clear", OfMove: true, Spread: 2, About: "the clears in a row just before this one",
		Measure: func(o *Outcome) int { return o.Clear.Combo }},
	{Name: "combo_attack", OfMove: true, Spread: 3, About: "rows of attack by a clear that comes right after another",
		Measure: func(o *Outcome) int { return o.Attack * oneIf(o.Clear.Combo > 0) }},
	{Name: "wasted_t", OfMove: true, Spread: 0.5, About: "a T placed without a spin that clears",
		Measure: func(o *Outcome) int { return oneIf(o.Placement.Piece == modern.T && !o.Clear.Difficult()) }},
	{Name: "wasted_i", OfMove: true, Spread: 0.8, About: "an I placed without clearing four rows",
		Measure: func(o *Outcome) int { return oneIf(o.Placement.Piece == modern.I && !o.Clear.Difficult()) }},
	{Name: "garbage_risen", OfMove: true, Spread: 3, About: "rows of queued garbage that were not cancelled, and rose",
		Measure: func(o *Outcome) int { return o.Risen }},

	{Name: "back_to_back", Spread: 0.5, About: "the last clear was difficult",
		Measure: func(o *Outcome) int { return oneIf(o.BackToBack) }},
	{Name: "combo", Spread: 1.5, About: "the clears in a row up to now",
		Measure: (*Outcome).combo},
	{Name: "holds_t", Spread: 0.6, About: "a T is in hold",
		Measure: func(o *Outcome) int { return oneIf(o.Hold == modern.T) }},
	{Name: "holds_i", Spread: 0.8, About: "an I is in hold",
		Measure: func(o *Outcome) int { return oneIf(o.Hold == modern.I) }},
}

// chainFeatures are for rules with a surge, spins of every piece, or garbage that a clear holds back.
var chainFeatures = Set{
	{Name: "surge_released", OfMove: true, Spread: 3, About: "rows of attack that came from a surge",
		Measure: func(o *Outcome) int { return o.Released }},
	{Name: "spike", OfMove: true, Spread: 3, About: "rows of one move's attack past the eighth",
		Measure: func(o *Outcome) int { return max(o.Attack-8, 0) }},
	{Name: "chain_broken", OfMove: true, Spread: 0.4, About: "a clear that ends a chain of difficult clears",
		Measure: func(o *Outcome) int { return oneIf(o.Clear.Chain > 0 && o.Chain == 0) }},
	{Name: "t_mini", OfMove: true, Spread: 0.4, About: "a mini T-spin that clears",
		Measure: func(o *Outcome) int {
			return oneIf(o.Clear.Piece == modern.T && o.Clear.Spin == modern.Mini && o.Clear.Lines > 0)
		}},
	{Name: "other_spin", OfMove: true, Spread: 0.7, About: "a spin that clears, by a piece other than the T",
		Measure: func(o *Outcome) int {
			return oneIf(o.Clear.Piece != modern.T && o.Clear.Spin != modern.NoSpin && o.Clear.Lines > 0)
		}},
	{Name: "garbage_cleared", OfMove: true, Spread: 1.5, About: "rows of garbage cleared",
		Measure: func(o *Outcome) int { return o.GarbageLines }},

	{Name: "chain", Spread: 1.2, About: "the difficult clears in a row up to now, up to 5",
		Measure: func(o *Outcome) int { return min(o.Chain, 5) }},
	{Name: "surge", Spread: 3, About: "rows that breaking the chain would release",
		Measure: func(o *Outcome) int { return o.Surge }},
	{Name: "surplus_surge", Spread: 2, About: "such rows past the sixteenth",
		Measure: func(o *Outcome) int { return max(o.Surge-16, 0) }},
	{Name: "garbage_queued", Spread: 2, About: "rows of garbage that still wait to rise",
		Measure: func(o *Outcome) int { return o.Incoming }},
}

func (o *Outcome) cleared(lines int, spin modern.Spin) int {
	return oneIf(o.Clear.Lines == lines && o.Clear.Spin == spin)
}

func (o *Outcome) combo() int { return o.Clear.Combo + oneIf(o.Clear.Lines > 0) }

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
