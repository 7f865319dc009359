package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/catalog"
	"github.com/flipstack/flipstack/internal/game/practice"
	"github.com/flipstack/flipstack/internal/ui/terminal"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

// The flags that pick one side's position in a replay.
var momentFlags = []setting.Setting{
	atFlag.Help("with a replay, the position after this many moves (default: its first)"), roundFlag, playerFlag,
}

// replayArg returns the replay that the command starts from, or "". It is the one of some arguments, or --position.
func (c *Call) replayArg(args []string) (string, error) {
	switch position := game.Position.Get(c); {
	case len(args) > 0:
		return args[0], nil
	case files.IsReplay(position):
		c.Values = c.Without(game.Position)
		return position, nil
	}
	return "", c.Refuse("there is no replay to take the position from", momentFlags...)
}

// openMoment takes a replay to the position that momentFlags pick, and returns the side.
// It refuses the rules flags and some others, since the replay gives what they would.
func (c *Call) openMoment(path string, others catalog.Part) (r round, side int, err error) {
	given := slices.Concat(catalog.Settings(catalog.Rules, others), []setting.Setting{catalog.Game})
	if err := c.Refuse("the replay gives the rules and the position", given...); err != nil {
		return r, 0, err
	}
	if r, err = c.openReplay(path); err != nil {
		return r, 0, err
	}
	if side, err = c.seekAt(r); err != nil {
		return r, 0, err
	}
	if names := r.Header().Names(); len(names) > 1 && !c.Has(playerFlag) {
		c.Notef("Note: this is the first side, %s; --player picks a side, and --at then counts its own moves.",
			text.Quote(names[0]))
	}
	return r, side, nil
}

// overAt refuses a position from which there is no move.
func overAt(r round) error {
	return setting.Usagef("%s: %w; give an earlier move as --at", text.Safe(r.name()), practice.ErrOver)
}

// playMoment is play from a replay.
func playMoment(c *Call, path string) error {
	r, side, err := c.openMoment(path, catalog.Start)
	if err != nil {
		return err
	}
	title := practiceTitle(r.Reader, side)
	moment, err := practice.At(r.Reader, side)
	if errors.Is(err, practice.ErrOver) {
		return overAt(r)
	} else if err != nil {
		return text.InFile(r.name(), err)
	}
	opponent, err := playOpponent(c, moment.Rules)
	if err != nil {
		return err
	}
	model, err := c.modelUnder(hintFlag.Get(c), moment.Rules)
	if err != nil {
		return err
	}
	opening, err := moment.Open(c.Seed(), c.Has(againstFlag))
	if err != nil {
		return err
	}
	if opening.State.End() == game.Lost {
		return overAt(r)
	}
	return playSeries(c, terminal.Series{First: opening}, title, model, opponent)
}

// practiceTitle names the move that a person is about to make again.
func practiceTitle(r *replay.Reader, side int) string {
	return fmt.Sprintf("Practice from move %s", text.Count(r.Position().Side(side).Tally().Moves+1))
}

// practise implements [terminal.Practice] for the replay player.
func (s *sitting) practise(r *replay.Reader, side int) error {
	options := playerOptions(s.Call, replay.Header{})
	options.Title = practiceTitle(r, side)
	moment, err := practice.At(r, side)
	if err != nil {
		return err
	}
	if options.Model, err = s.modelUnder("", moment.Rules); err != nil {
		return err
	}
	opening, err := moment.Open(s.Seed(), false)
	if err != nil {
		return err
	}
	return terminal.PlaySeries(s.Context, terminal.Series{First: opening, Record: s.record}, options)
}

// modelUnder returns the model that a word names or, for "", the built-in one that gives hints, under a game's rules.
func (c *Call) modelUnder(word string, rules game.Rules) (model *models.Model, err error) {
	if word == "" {
		model, err = models.Builtin(hintFor(rules))
	} else {
		model, err = c.Model(word, rules)
	}
	if err != nil {
		return nil, err
	}
	if own := model.Bot.Rules(); own.Game() != rules.Game() {
		return nil, setting.Usagef("%s plays %s, and the replay is of %s",
			text.Safe(playerName(word)), game.Describe(own), game.Describe(rules))
	}
	if err := catalog.RefuseOthers(catalog.Of(rules), c.Values); err != nil {
		return nil, err
	}
	return model, setting.Usage(model.Bot.Configure(rules, c.valuesFor(word, model.Bot)))
}

// hintFor names the built-in model that advises a person under some rules.
func hintFor(rules game.Rules) string {
	ruleSet, _ := rules.Fields().Get(game.RuleSet.Key()).(string)
	return catalog.Of(rules).HintUnder(ruleSet)
}
