package replay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/flipbfs"
	"github.com/flipstack/flipstack/internal/base/seed"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/internal/testkit/replaytest"
	"github.com/flipstack/flipstack/replay"
)

var must = replaytest.Must

// longRules let the tidy bot live through many chunks.
var longRules = tetris.Rules{Name: tetris.Standard, Size: tetris.Size{Width: 16, Height: 28}, Randomizer: tetris.Bag, Preview: 3}

// describe gives all that a player can see of a position.
func describe(p replay.Position) string {
	if p.Flip() != nil {
		return fmt.Sprint(p.Rules(), *p.Flip(), p.Tally())
	}
	s := p.Tetris()
	return fmt.Sprint(s.Rules(), s.Board(), s.Tally(), s.Known(), uint8(s.Piece()), fmt.Sprintf("%d", s.Preview()), s.Lost())
}

func flipGame(t replaytest.T, rules flipbfs.Rules, deal uint64, maxMoves int64) *replay.Game {
	board, err := rules.Deal(deal)
	must(t, err)
	start := replay.OfFlip(rules, board)
	return &replay.Game{Position: start, Choose: replaytest.Person(seed.Stream(deal)), MaxMoves: maxMoves}
}

// anyGame returns a function that sets up one random game, as often as it is called.
func anyGame(t *rapid.T) func() *replay.Game {
	deal, maxMoves := rapid.Uint64().Draw(t, "seed"), rapid.Int64Range(1, 400).Draw(t, "cap")
	if rapid.IntRange(0, 4).Draw(t, "game") == 4 {
		rules := flipbfs.Rules{
			Size:   flipbfs.Size{Width: rapid.IntRange(3, 8).Draw(t, "width"), Height: rapid.IntRange(2, 8).Draw(t, "height")},
			Goal:   rapid.SampledFrom([]flipbfs.Goal{flipbfs.Either, flipbfs.Off, flipbfs.On}).Draw(t, "goal"),
			Toggle: rapid.SampledFrom([]flipbfs.Toggle{flipbfs.Cross, flipbfs.RowColumn}).Draw(t, "toggle"),
		}
		return func() *replay.Game { return flipGame(t, rules, deal, maxMoves) }
	}
	rules := rapid.Custom(func(t *rapid.T) tetris.Rules {
		return tetris.Rules{
			Name: rapid.SampledFrom([]tetris.RuleSet{tetris.Wide, tetris.Standard}).Draw(t, "name"),
			Size: tetris.Size{Width: 20 - rapid.IntRange(4, 16).Draw(t, "narrowing"), Height: 32 - rapid.IntRange(4, 28).Draw(t, "lowering")},
			Randomizer: rapid.SampledFrom([]tetris.Randomizer{
				tetris.Uniform, tetris.Bag, tetris.SZ, tetris.Orientations, tetris.AllShapes}).Draw(t, "randomizer"),
			Preview: rapid.IntRange(0, tetris.MaxPreview).Draw(t, "preview"),
		}
	}).Filter(func(r tetris.Rules) bool { return r.Validate() == nil }).Draw(t, "rules")
	byPerson := rapid.Bool().Draw(t, "person")
	var pieces []tetris.Piece
	if rapid.Bool().Draw(t, "scripted") {
		kinds := rapid.SampledFrom([]tetris.Piece{tetris.I, tetris.O, tetris.T, tetris.L})
		pieces = rapid.SliceOfN(kinds, 1, 200).Draw(t, "pieces")
	}
	return func() *replay.Game {
		game := replaytest.Tetris(t, rules, deal, maxMoves)
		if byPerson {
			game.Choose = replaytest.Person(seed.Stream(deal))
		}
		if pieces != nil {
			known := min(len(pieces), rules.Preview+1)
			state, err := tetris.Scripted(rules, tetris.NewBoard(rules.Size), tetris.Tally{}, pieces[:known]...)
			must(t, err)
			game.Position, game.Refill = replay.OfTetris(state), replaytest.Feed(pieces[known:])
		}
		return game
	}
}

// checkReplay compares a replay, stepped and sought, with the game from move first on.
func checkReplay(t replaytest.T, data []byte, played replaytest.Recording, first int, seeks []int) {
	t.Helper()
	r := replaytest.Open(t, data)
	want := replay.Summary{Tally: played.Positions[len(played.Moves)].Tally(), End: played.End, HighestAt: int64(first)}
	stepped := map[int]replay.Position{}
	for at := first; ; at++ {
		position := played.Positions[at]
		if got := describe(r.Position()); got != describe(position) {
			t.Fatal("stepping to ", at, " gives ", got, ", want ", describe(position))
		}
		stepped[at] = r.Position().Clone()
		if height := position.Height(); height > want.Highest {
			want.Highest, want.HighestAt = height, int64(at)
		}
		move, err := r.Next()
		if at == len(played.Moves) && err == io.EOF {
			break
		} else if err != nil || at == len(played.Moves) || move != played.Moves[at] {
			t.Fatal("move ", at+1, " is ", move, err)
		}
	}
	if r.Summary() != want || r.First() != int64(first) {
		t.Fatal("from ", r.First(), " the summary is ", r.Summary(), ", want ", want)
	}
	for _, at := range seeks {
		must(t, r.SeekTo(int64(at)))
		if got := describe(r.Position()); got != describe(played.Positions[at]) || !reflect.DeepEqual(r.Position(), stepped[at]) {
			t.Fatal("seeking to ", at, " gives ", got, ", want ", describe(played.Positions[at]))
		}
	}
}

func TestSeekingEqualsPlaying(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newGame := anyGame(t)
		played := replaytest.Record(t, newGame())
		again, game := new(bytes.Buffer), newGame()
		w, err := replay.NewWriter(again, replay.Header{Start: game.Position})
		must(t, err)
		must(t, game.Record(context.Background(), w, nil))
		if !bytes.Equal(played.Data, again.Bytes()) {
			t.Fatal("the same game gave other bytes")
		}
		checkReplay(t, played.Data, played, 0, rapid.SliceOfN(rapid.IntRange(0, len(played.Moves)), 5, 5).Draw(t, "seeks"))
	})
}

func TestTailKeepsTheLastMovesAndTheirNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newGame, keep := anyGame(t), rapid.IntRange(1, 300).Draw(t, "keep")
		played, game := replaytest.Record(t, newGame()), newGame()
		var out []byte
		w, err := replay.NewTailWriter(func(data []byte) error { out = data; return nil }, replay.Header{Start: game.Position}, int64(keep))
		must(t, err)
		must(t, game.Record(context.Background(), w, nil))
		first := max(len(played.Moves)-keep, 0)
		checkReplay(t, out, played, first, []int{len(played.Moves), first})
		if first == 0 && !bytes.Equal(out, played.Data) {
			t.Fatal("a tail that holds the whole game differs from the whole game")
		}
	})
}

func TestSlidesAndFatalMovesAreReplayed(t *testing.T) {
	slides, fatal := 0, 0
	for deal := range uint64(40) {
		game := replaytest.Tetris(t, tetris.DefaultRules([]tetris.RuleSet{tetris.Wide, tetris.Standard}[deal%2]), deal, 0)
		game.Choose = replaytest.Person(seed.Stream(deal))
		played := replaytest.Record(t, game)
		for i, move := range played.Moves {
			if before := played.Positions[i].Tetris(); before.Board().Fatal(replay.TetrisPlacement(move)) {
				fatal++
			} else if !slices.Contains(before.Placements(nil), replay.TetrisPlacement(move)) {
				slides++
			}
		}
		checkReplay(t, played.Data, played, 0, []int{len(played.Moves), len(played.Moves) - 1})
	}
	if slides == 0 || fatal == 0 {
		t.Fatalf("the games had %d slides and %d fatal moves", slides, fatal)
	}
}

func TestLongGame(t *testing.T) {
	const moves = 20_000
	played := replaytest.Record(t, replaytest.Tetris(t, longRules, 1, moves))
	if played.End != replay.Capped {
		t.Fatalf("the game ended as %s after %d moves", played.End, len(played.Moves))
	}
	seeks := []int{moves, 0, 12_000, 8064, 8063, 10_064, 10_063, 19_999, 2000, 2001, 4100}
	checkReplay(t, played.Data, played, 0, seeks)

	t.Run("from a pipe, with colours after a seek", func(t *testing.T) {
		temp := t.TempDir()
		t.Setenv("TMPDIR", temp)
		r, err := replay.Open(io.MultiReader(bytes.NewReader(played.Data)))
		must(t, err)
		colors := []scene.Paint{played.Positions[0].Picture().Paint()}
		for i, move := range played.Moves {
			colors = append(colors, colors[i])
			colors[i+1].Lock(played.Positions[i].Picture().Piece(move))
		}
		for _, at := range seeks {
			must(t, r.SeekTo(int64(at)))
			board := r.Position().Tetris().Board()
			for i := range 16 * 28 {
				kind := r.Paint().Kind(i%16, i/16)
				if kind != colors[at].Kind(i%16, i/16) || (kind >= 0) != board.Filled(i%16, i/16) {
					t.Fatalf("after move %d, column %d of row %d is of kind %d", at, i%16, i/16, kind)
				}
			}
		}
		if r.SeekTo(moves+1) == nil || r.SeekTo(-1) == nil {
			t.Error("a seek past the replay passed")
		}
		must(t, r.Close())
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

func TestFlushSavesEveryMoveAndChangesNoByte(t *testing.T) {
	for _, keep := range []int64{0, 40} {
		path := filepath.Join(t.TempDir(), "game.replay")
		file, err := os.Create(path)
		must(t, err)
		defer file.Close()
		record := func(game *replay.Game) (*replay.Writer, error) {
			header := replay.Header{Start: game.Position}
			if keep == 0 {
				return replay.NewWriter(file, header)
			}
			return replay.NewTailWriter(func(data []byte) error { return os.WriteFile(path, data, 0o666) }, header, keep)
		}
		game := replaytest.Tetris(t, longRules, 2, 150)
		w, err := record(game)
		must(t, err)
		for game.End() == replay.Unfinished {
			data, _ := os.ReadFile(path)
			if got := replaytest.Open(t, data).Summary(); got.Tally != game.Position.Tally() || got.End != replay.Unfinished {
				t.Fatalf("at %v the file holds %v", game.Position.Tally(), got)
			}
			move, err := game.Next(t.Context())
			must(t, err)
			must(t, errors.Join(w.Add(move, game.Position), w.Flush()))
		}
		must(t, w.Close(replay.Capped))
		flushed, err := os.ReadFile(path)
		must(t, errors.Join(err, file.Truncate(0)))

		_, err = file.Seek(0, io.SeekStart)
		must(t, err)
		game = replaytest.Tetris(t, longRules, 2, 150)
		w, err = record(game)
		must(t, err)
		for move, err := game.Next(t.Context()); err == nil; move, err = game.Next(t.Context()) {
			must(t, w.Add(move, game.Position))
		}
		must(t, w.Close(replay.Capped))
		if unflushed, _ := os.ReadFile(path); !bytes.Equal(flushed, unflushed) {
			t.Errorf("keeping %d: flushing changed the bytes", keep)
		}
	}
}

func TestCancelledRecordingEndsAsQuit(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	game := flipGame(t, flipbfs.Rules{Size: flipbfs.Size{Width: 8, Height: 8}, Goal: flipbfs.Off, Toggle: flipbfs.Cross}, 1, 0)
	var out bytes.Buffer
	w, err := replay.NewWriter(&out, replay.Header{Start: game.Position})
	must(t, err)
	if err := game.Record(ctx, w, nil); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if got := replaytest.Open(t, out.Bytes()).Summary(); got.End != replay.Quit || got.Tally != game.Position.Tally() {
		t.Fatal(got)
	}
}

func TestEndingsThatCoincide(t *testing.T) {
	rules := tetris.Rules{Name: tetris.Standard, Size: tetris.Size{Width: 5, Height: 4}, Randomizer: tetris.Uniform}
	for _, c := range []struct {
		pieces   int
		maxMoves int64
		want     replay.End
	}{{5, 4, replay.Lost}, {4, 4, replay.Capped}, {4, 5, replay.OutOfPieces}} {
		state, err := tetris.Scripted(rules, tetris.NewBoard(rules.Size), tetris.Tally{}, tetris.O)
		must(t, err)
		game := replay.Game{Position: replay.OfTetris(state), Choose: replaytest.Tidy, MaxMoves: c.maxMoves,
			Refill: replaytest.Feed(slices.Repeat([]tetris.Piece{tetris.O}, c.pieces-1))}
		if got := replaytest.Open(t, replaytest.Record(t, &game).Data).Summary(); got.End != c.want || got.Moves != 4 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

// fullDisk takes some bytes and then fails.
type fullDisk struct {
	bytes.Buffer
	room int
}

var errFull = errors.New("no space left")

func (d *fullDisk) Write(p []byte) (int, error) {
	if n, _ := d.Buffer.Write(p[:min(len(p), d.room-d.Len())]); n < len(p) {
		return n, errFull
	}
	return len(p), nil
}

func TestFullDiskLeavesAnUnfinishedReplay(t *testing.T) {
	game, disk := replaytest.Tetris(t, longRules, 1, 1000), fullDisk{room: 1200}
	w, err := replay.NewWriter(&disk, replay.Header{Start: game.Position})
	must(t, err)
	if err := game.Record(t.Context(), w, nil); !errors.Is(err, errFull) {
		t.Fatal(err)
	}
	if got := replaytest.Open(t, disk.Bytes()).Summary(); got.End != replay.Unfinished || got.Moves == 0 {
		t.Fatal(got)
	}
}
