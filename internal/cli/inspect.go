package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/outcome"
	"github.com/flipstack/flipstack/internal/game/scene"
	"github.com/flipstack/flipstack/replay"
)

func inspectCommand(e *Extension) frame.Command {
	return frame.Command{
		Name:    "inspect",
		Args:    "FILE",
		Summary: "Verify a replay move by move and sum it up",
		About: "Tests every checksum and plays every move under the rules. A replay that was cut off opens as " +
			"unfinished, with a warning. A damaged one is an error that says up to which move it is good.",
		Examples: []string{
			"inspect game.replay",
			"inspect game.replay --at 120 # also show the board after move 120",
		},
		Flags: []setting.Setting{atFlag.Help("also show the position after this many moves"), frame.JSONFlag},
		Run:   e.Bind(runInspect),
	}
}

// openReplay opens a replay until the command ends, and warns if it is unfinished.
func (c *Call) openReplay(path string) (*replay.Reader, error) {
	in, err := c.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := replay.Open(in)
	if err != nil {
		return nil, text.InFile(files.InputName(path), err)
	}
	c.Defer(func() { r.Close() })
	if summary := r.Summary(); summary.End == replay.Unfinished {
		c.Notef("warning: %s is unfinished: it was cut off or is still being recorded, and is whole up to move %d",
			text.Safe(files.InputName(path)), summary.Moves)
	}
	return r, nil
}

// replayPosition returns a flag that names one of a replay's positions.
func (c *Call) replayPosition(flag setting.Of[int64], r *replay.Reader) (int64, error) {
	at, last := flag.Get(c), r.Summary().Moves
	switch {
	case at > last:
		return 0, setting.Usagef("--%s %d is past the end: the replay's last move is %d", flag.Name(), at, last)
	case at < r.First():
		return 0, setting.Usagef("--%s %d is before the start: the replay keeps only what follows move %d, "+
			"up to move %d", flag.Name(), at, r.First(), last)
	}
	return at, nil
}

// gameReport is what record and inspect say of a game.
type gameReport struct {
	File string `json:"file"`
	outcome.Game
	Moves int64 `json:"moves"`
	// StartsAt counts the first moves, which are not stored.
	StartsAt int64         `json:"starts_at"`
	Highest  *highestStack `json:"highest,omitempty"`
	*outcome.Position
}

type highestStack struct {
	Rows int   `json:"rows"`
	At   int64 `json:"at"`
}

func runInspect(c *Call) error {
	path := c.Args[0]
	r, err := c.openReplay(path)
	if err != nil {
		return err
	}
	at := r.First()
	if c.Has(atFlag) {
		if at, err = c.replayPosition(atFlag, r); err != nil {
			return err
		}
	}
	progress := c.Progress("verifying", r.Summary().Moves-r.First())
	err = r.Verify(c.Context, func(move int64) { progress.Update(move-r.First(), "") })
	progress.Done()
	if err == nil {
		err = r.SeekTo(at)
	}
	if err != nil {
		return text.InFile(files.InputName(path), err)
	}

	summary := r.Summary()
	report := gameReport{File: path, Game: outcome.OfReplay(r), Moves: summary.Moves, StartsAt: r.First()}
	if r.Position().Rules().Game().Stacks {
		report.Highest = &highestStack{summary.Highest, summary.HighestAt}
	}
	if c.Has(atFlag) {
		report.Position = new(outcome.OfPosition(r.Position()))
	}
	if c.JSON() {
		return c.PrintJSON(report)
	}
	c.Printf("%s: verified %s\n",
		text.Safe(files.InputName(path)), text.Plural(summary.Moves-r.First(), counted(r.Position())))
	report.print(c, r.Position())
	if c.Has(atFlag) {
		printReplayPosition(c, r, report.Position)
	}
	return nil
}

func (report *gameReport) print(c *Call, position replay.Position) {
	rules := position.Rules()
	var rows [][]string
	add := func(label, value string) { rows = append(rows, []string{"  " + label, value}) }
	add("game", fmt.Sprintf("%s, %v", report.Game.Game, rules))
	if player := report.describePlayer(); player != "" && report.Sides == nil {
		add("player", player)
	}
	if report.Seed != nil {
		add("seed", fmt.Sprint(*report.Seed))
	}
	moves := text.Count(report.Moves)
	if report.StartsAt > 0 {
		moves += ", of which the last " + text.Count(report.Moves-report.StartsAt) + " are kept"
	}
	add(counted(position)+"s", moves)
	switch {
	case report.Sides != nil:
		for i, side := range report.Sides {
			add(fmt.Sprint("player ", i+1), describeSide(side))
		}
	case report.Attack != nil:
		add("lines", text.Count(report.Lines))
		add("attack", fmt.Sprintf("%s, or %.3f a piece", text.Count(report.Attack.Attack), report.PerPiece))
		add("garbage", text.Plural(report.Garbage, "row"))
	case rules.Game().Stacks:
		add("lines", text.Count(report.Lines))
		add("score", text.Count(report.Score))
	}
	if report.Highest != nil {
		add("highest", fmt.Sprintf("%s, after %s %d",
			text.Plural(report.Highest.Rows, "row"), counted(position), report.Highest.At))
	}
	add("end", string(report.End))
	c.PrintTable("", rows)
}

// counted returns what a replay's positions are numbered by.
func counted(position replay.Position) string {
	if _, versus := position.State.(game.Versus); versus {
		return "round"
	}
	return "move"
}

func describeSide(side outcome.Side) string {
	words := strings.TrimSpace(fmt.Sprintf("%.200s %s", cmp.Or(side.Player, "a person"), side.Result))
	if side.Forfeit != "" {
		words += fmt.Sprintf(" (%.200s)", side.Forfeit)
	}
	return text.Safe(fmt.Sprintf("%s: %s, attack %s, or %.3f a piece, and %s of garbage", words,
		text.Plural(side.Moves, "move"), text.Count(side.Attack.Attack), side.PerPiece,
		text.Plural(side.Garbage, "row")))
}

func (report *gameReport) describePlayer() string {
	description := fmt.Sprintf("%.200s", report.Player)
	var search struct{ Depth, Beam *int }
	if json.Unmarshal(report.Search, &search) != nil || search.Depth == nil {
		return description
	}
	description = fmt.Sprintf("%s, depth %d", cmp.Or(description, "a bot"), *search.Depth)
	if search.Beam != nil && *search.Depth > 1 {
		description += fmt.Sprintf(", beam %d", *search.Beam)
	}
	return description
}

// printReplayPosition draws each board in the form that --position reads.
func printReplayPosition(c *Call, r *replay.Reader, position *outcome.Position) {
	for i, side := range game.Sides(r.Position().State) {
		own, heading := *position, fmt.Sprintf("After %s %d", counted(r.Position()), position.At)
		if position.Boards != nil {
			own, heading = position.Boards[i], fmt.Sprintf("%s, player %d", heading, i+1)
		}
		if own.Piece != nil {
			heading += ", piece " + *own.Piece
		}
		if own.Next != "" {
			heading += ", next " + own.Next
		}
		rows := cmp.Or(own.Board, side.Picture().Scene(new(scene.Paint)).Text(1)[0])
		c.Printf("\n%s%s:\n  %s\n", heading, describeStanding(own.Standing), strings.ReplaceAll(rows, "/", "\n  "))
	}
}

// describeStanding words those of some fields that are not zero, each after a comma.
func describeStanding(standing game.Fields) (words string) {
	for _, field := range standing {
		switch name := strings.ReplaceAll(field.Key, "_", "-"); field.Value {
		case "", 0, false:
		case true:
			words += ", " + name
		default:
			words += fmt.Sprintf(", %s %v", name, field.Value)
		}
	}
	return words
}
