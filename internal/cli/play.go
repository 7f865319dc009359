package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/catalog"
	"github.com/flipstack/flipstack/internal/modern/outside"
	"github.com/flipstack/flipstack/internal/ui/terminal"
	"github.com/flipstack/flipstack/models"
	"github.com/flipstack/flipstack/replay"
)

var (
	hintFlag     = setting.Model("hint", "the model that gives hints (default: a built-in one for the game)")
	strengthFlag = setting.Count("strength", "N", "how hard the opponent thinks, 1 to 10 (default: as its model says)",
		1, maxStrength)
	ppsFlag = setting.Number("pps", "N", "the opponent's pieces a second", 0.05, 20).Default("1")
)

func playCommand(e *Extension) frame.Command {
	return frame.Command{
		Name:    "play",
		Summary: "Play a game yourself, with hints",
		About: "In Tetris the arrows, or a, d, w and s, move and turn the piece, and space drops it. Under the " +
			"standard rules the piece waits above the board while you aim; under the wide rules it falls, and can " +
			"slide under an overhang. Under the modern rules z and x turn, c holds, and v lowers the piece without " +
			"locking it; under TETR.IO's, e makes a half turn. In flip, click a cell, or move the cursor and press " +
			"space. h asks for a hint, q quits, and ? lists the keys.\n\n" +
			"The rules are those of --hint's model or of --against's, or else standard 10x20 with one preview; flags " +
			"override them. Without --out, play offers to save the game on exit.",
		Examples: []string{
			"play",
			"play --rules wide --out mine.replay",
			"play --rules modern",
			"play --against evolved-versus --strength 3 --pps 0.8 # versus a bot",
			"play --hint model.json --seed 7 # the pieces that watch --seed 7 deals",
			"play --game flip --size 5x5",
		},
		Flags: slices.Concat([]setting.Setting{
			catalog.Game.Help("the game (default: that of --hint, or tetris)"),
			hintFlag, againstFlag, outside.Timeout, strengthFlag, ppsFlag,
		}, botFlags(), []setting.Setting{setting.Seed, liveOutFlag, files.Force, asciiFlag, bellFlag}),
		Run: e.Bind(runPlay),
	}
}

func runPlay(c *Call) error {
	opponent, err := playOpponent(c)
	if err != nil {
		return err
	}
	model, err := playHintModel(c, opponent.rules)
	if err != nil {
		return err
	}
	opening, err := model.Bot.Rules().Start(c.Values)
	if err == nil && c.Has(againstFlag) {
		opening, err = openVersus(c, opening, hintFlag.Get(c), opponent)
	}
	if err != nil {
		return err
	}
	header := replay.HeaderOf(opening)
	header.Opponent = opponent.name
	path, err := playerOutput(c)
	if err != nil {
		return err
	}
	if err := needTerminal(c, "a program can play through serve"); err != nil {
		return err
	}
	options := playerOptions(c, header)
	options.Title, options.Model = "Your game", model
	if c.Has(againstFlag) {
		rival, err := opponent.player(c)
		if err != nil {
			return err
		}
		if isOutside(opponent.word) { // A program that can't move at all is no opponent to win against.
			if _, err := rival.Choose(c.Context, game.Sides(opening.State)[1]); err != nil {
				return fmt.Errorf("the opponent made no move: %w", err)
			}
		}
		options.Title, options.Paused = "You", true
		options.Opponent.Choose, options.Opponent.Speed = replay.ChooserOf(rival), ppsFlag.Get(c)
	}
	show := func(w *replay.Writer) (replay.Position, error) {
		return terminal.Play(c.Context, header.Start, w, options)
	}
	if path != "" {
		return showInto(c, path, header, show)
	}

	var recording bytes.Buffer
	w, err := replay.NewWriter(&recording, header)
	if err != nil {
		return err
	}
	last, err := show(w)
	printOutcome(c, header, last)
	if err != nil || last.Tally().Moves == 0 {
		return err
	}
	return offerToSave(c, recording.Bytes())
}

// playOpponent returns the contestant of --against, or the zero one.
func playOpponent(c *Call) (contestant, error) {
	if !c.Has(againstFlag) {
		return contestant{}, c.Refuse("there is no --against", strengthFlag, ppsFlag)
	}
	opponent, err := c.contestant(againstFlag.Get(c), nil)
	switch {
	case err != nil:
	case catalog.Of(opponent.rules).Against == nil:
		err = setting.Usagef("--against needs a model for the modern rules, and %s is for %s",
			opponent.name, game.Describe(opponent.rules))
	case c.Has(catalog.Game) && catalog.Game.Get(c) != opponent.rules.Game().Name:
		err = c.Refuse(opponent.name+" plays "+opponent.rules.Game().Title, catalog.Game)
	default:
		err = weaken(c, opponent)
	}
	return opponent, err
}

// playHintModel returns the model that gives hints, under the rules of the game.
// The opponent's rules are nil if there is none.
func playHintModel(c *Call, opponent game.Rules) (*models.Model, error) {
	if c.Has(hintFlag) {
		model, err := c.Model(hintFlag.Get(c), opponent)
		if err == nil && c.Has(catalog.Game) && catalog.Game.Get(c) != model.Game() {
			return nil, setting.Usagef("--hint %s plays %s, but --game is %s",
				text.ShellWord(hintFlag.Get(c)), model.Game(), catalog.Game.Get(c))
		}
		return model, err
	}
	if opponent != nil {
		ruleSet, _ := opponent.Fields().Get(game.RuleSet.Key()).(string)
		model, err := models.Builtin(catalog.Of(opponent).HintUnder(ruleSet))
		if err == nil {
			err = model.Bot.Configure(opponent, c.Values)
		}
		return model, err
	}
	g, err := catalog.Chosen(c.Values)
	if err != nil {
		return nil, err
	}
	if g.Controls == nil {
		return nil, g.Cannot("be played by hand")
	}
	model, err := models.Builtin(g.HintUnder(game.RuleSet.Get(c)))
	if err != nil {
		return nil, err
	}
	suiting, err := setting.FromRecord(g.Settings.Rules, g.HintSettings)
	if err != nil {
		return nil, err
	}
	return model, cmp.Or(catalog.Configure(model.Bot, suiting), catalog.Configure(model.Bot, c.Values))
}

// offerToSave asks whether and where to save a replay, until it is saved or declined.
func offerToSave(c *Call, recording []byte) error {
	keyboard, err := c.Open(files.Stdin)
	if err != nil || !frame.IsTerminal(c.Stdin) {
		c.Notef("The game was not saved, since standard input is not a terminal to ask; use --out.")
		return nil
	}
	for answers := bufio.NewScanner(keyboard); ; {
		path := files.FreeName("game.replay")
		fmt.Fprintf(c.Stderr, "Save the replay as %s? [Y/n, or another name] ", path)
		if !answers.Scan() {
			c.Notef("")
			return c.Context.Err()
		}
		switch answer := strings.TrimSpace(answers.Text()); text.Fold(answer) {
		case "n", "no", "q":
			return nil
		case "", "y", "yes":
		default:
			path = replayPath(answer)
		}
		if files.Exists(path) {
			c.Notef("%s already exists.", text.Safe(path))
		} else if err := c.WriteFile(path, recording); err != nil {
			c.Notef("%v", err)
		} else {
			c.Printf("Wrote %s\n", text.Safe(path))
			return nil
		}
	}
}

// replayPath completes a name that was typed with no shell to expand it.
func replayPath(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			name = filepath.Join(home, rest)
		}
	}
	if filepath.Ext(name) == "" {
		name += ".replay"
	}
	return name
}
