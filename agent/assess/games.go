package assess

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/lockstep"
)

const (
	// waveSize is the most games under way at once, which bounds memory.
	waveSize = 16384
	// manyGames is enough games for their mean length to be a steady estimate.
	manyGames = 32
	// waveGrowth is the most games that a wave begins for each game played so far, while few have been played.
	waveGrowth = 8
)

// A Game is one played game. [tetris.New] with its seed deals the same pieces.
type Game struct {
	Seed uint64
	tetris.Tally
	Capped bool // stopped by the cap or the budget, not lost
}

// GamesReport is the part of a [Report] that only played games have.
type GamesReport struct {
	// Games is how many were begun: fewer than asked for if the budget ran out first.
	Games  int64    `json:"games"`
	Capped int64    `json:"capped"`
	Score  Estimate `json:"score"` // per game

	sure float64 // the lines that a lower bound is sure of
}

// playGames plays wave after wave until the games or the budget run out.
func (e *evaluation) playGames(ctx context.Context, report *Report) (err error) {
	totals := gameTotals{settling: settlingPerCell * int64(e.bot.Rules.Size.Width*e.bot.Rules.Size.Height)}
	defer func() {
		totals.fill(report, e.automatic)
		if missing := e.Games - report.Games; err == nil && e.firstWave == 0 && missing > 0 {
			report.warn("The budget ran out before the other %s began.", text.Plural(missing, "game"))
		}
	}()
	for first := int64(0); first < e.Games && e.played < e.Budget && err == nil; {
		count := e.waveCount(first, totals.pieces)
		if count == 0 {
			break
		}
		var wave []playedGame
		wave, err = e.playWave(ctx, "game", first, count, e.Budget-e.played, e.movesToKeep(report.Loss))
		for i := range wave {
			game := Game{wave[i].seed, wave[i].Tally(), !wave[i].Lost()}
			totals.add(game)
			if e.FindLoss && !game.Capped && (report.Loss == nil || game.Moves < report.Loss.Moves) {
				start, _ := tetris.New(e.bot.Rules, game.Seed)
				report.Loss = &Loss{Start: start, Seed: new(game.Seed), Moves: game.Moves, played: wave[i].moves}
			}
			if e.EachGame != nil {
				if err := e.EachGame(game); err != nil {
					return err
				}
			}
		}
		first += count
	}
	return err
}

// waveCount says how many more games to begin, after so many have taken so many
// pieces. Once the length of a game is known, it is no more than can end.
func (e *evaluation) waveCount(begun, pieces int64) int64 {
	left := e.Budget - e.played
	count := min(e.Games-begun, waveSize, left)
	if begun == 0 {
		return min(count, cmp.Or(e.firstWave, count))
	}
	fit := left / max(pieces/begun, 1)
	if e.firstWave == 0 {
		return min(count, fit)
	}
	safe := likelyToEnd(fit, begun)
	if begun < manyGames {
		safe = min(safe, waveGrowth*begun)
	}
	if e.MaxPieces > 0 {
		safe = max(safe, left/e.MaxPieces)
	}
	if safe < min(manyGames, begun/16) {
		return 0 // So few would add little, and might leave games capped.
	}
	return min(count, safe)
}

// likelyToEnd says how many games to begin, where fit would just fit the budget if they
// were like the games seen. Running over would cap them, which overstates a bot.
func likelyToEnd(fit, seen int64) int64 {
	const room = 0.7
	if most := int64(room * float64(fit)); min(most, seen) >= manyGames {
		return most
	}
	return fit / 3
}

// movesToKeep says for how many moves games are recorded: no longer game can be the shortest loss.
func (e *evaluation) movesToKeep(shortest *Loss) int64 {
	switch {
	case !e.records():
		return 0
	case shortest == nil:
		return math.MaxInt64
	}
	return shortest.Moves
}

type playedGame struct {
	tetris.State
	seed  uint64
	moves []lockstep.Move
}

// playWave plays games in rounds, giving all that are still going the same
// number of pieces, until they end or the budget can't give each one more. So how
// far each gets doesn't depend on the length of the rounds. After an error the
// games are as the last whole round left them. It records up to keep moves of each.
func (e *evaluation) playWave(ctx context.Context, stream string,
	first, count, budget, keep int64) ([]playedGame, error) {
	games := make([]playedGame, count)
	going := make([]int, count)
	for i := range games {
		games[i].seed = e.seed(stream, first+int64(i))
		games[i].State, _ = tetris.New(e.bot.Rules, games[i].seed) // The rules are valid.
		going[i] = i
	}
	capacity, end := e.runner.Capacity(), e.played+budget
	for left := cmp.Or(e.MaxPieces, math.MaxInt64); len(going) > 0; {
		perTask := capacity.GamesPerTask(len(going))
		liked := int64(max(min(capacity.Work/work.Cost(e.bot), work.MaxTaskPieces)/float64(perTask), 1))
		pieces := min(left, (end-e.played)/int64(len(going)), liked)
		if pieces == 0 {
			break
		}
		var tasks []Task
		for part := range slices.Chunk(going, perTask) {
			batch := &work.Games{Bot: e.bot, Games: make([]tetris.State, len(part)), Pieces: pieces}
			batch.Record = games[part[0]].Tally().Moves < keep
			for i, game := range part {
				batch.Games[i] = games[game].State
				if e.own {
					batch.IDs = append(batch.IDs, games[game].seed)
				}
			}
			tasks = append(tasks, Task{Job: batch})
		}
		results, err := e.run(ctx, tasks)
		if err != nil {
			return games, err
		}
		for i, game := range going {
			game, result := &games[game], results[i/perTask].Games
			game.State = result.Games[i%perTask]
			if result.Moves != nil {
				game.moves = append(game.moves, result.Moves[i%perTask]...)
			}
			if game.Lost() {
				keep = min(keep, game.Tally().Moves)
			}
		}
		going = slices.DeleteFunc(going, func(game int) bool { return games[game].Lost() })
		left -= pieces
	}
	return games, nil
}
