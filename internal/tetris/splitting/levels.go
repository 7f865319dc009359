package splitting

import (
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/tetris/hazard"
)

// Learned is the levels that some networks give. A nil pointer stands for the levels of danger.
type Learned struct {
	Networks []*hazard.Network `json:"networks"`
}

const (
	// logRiskPerLevel makes each learned level about 1.6 times as risky as the level below.
	logRiskPerLevel = 0.5
	// LearnedLevels reach from 0, for a safe board, to a sure loss.
	LearnedLevels = 2 + int(-hazard.LeastLogRisk/logRiskPerLevel)
)

// judge loads the forecast for a waiting game that is not safe, and returns the game's level.
func (l *Learned) judge(game *tetris.State, danger int, forecast *hazard.Forecast) int {
	if l == nil {
		forecast.Load(game, nil)
		return danger
	}
	forecast.Load(game, l.Networks)
	return LearnedLevels - 1 + int(forecast.LogRisk/logRiskPerLevel)
}

// LookoutKinds counts the lookouts: fixed measures that split a game even if the networks see no risk in it.
// Bots with a preview mostly lose in 50 to 100 moves from a tidy board, by building a tower between gaps
// three columns wide. Networks are slow to learn such a trap.
const LookoutKinds = 2

// lookoutValues returns each lookout's value, from 0 to the board's height.
func lookoutValues(board *tetris.Board) [LookoutKinds]int {
	gap, valley := hazard.WideGaps(board)
	return [LookoutKinds]int{gap, valley}
}
