package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flipstack/flipstack/agent/modernbot"
	"github.com/flipstack/flipstack/agent/versus"
	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/game/catalog"
	"github.com/flipstack/flipstack/internal/modern/modernplay"
	"github.com/flipstack/flipstack/internal/modern/modernrow"
	"github.com/flipstack/flipstack/internal/modern/outside"
	"github.com/flipstack/flipstack/internal/modern/tbp"
)

const (
	defaultMatchGames = 100
	defaultSPRTGames  = 20_000
	// maxMatchPieces bounds the memory of a game's moves.
	maxMatchPieces = 1_000_000
)

var (
	matchGamesFlag = setting.Int("games", "N", "play this many games (default: 100, or up to 20,000 with --sprt)",
		1, 1e9)
	sprtFlag = setting.New("sprt", "LOW,HIGH",
		"stop once it is decided whether the first bot is LOW or HIGH Elo stronger, with errors of 5%", parseSPRT)
	drawFlag = setting.Int("max-pieces", "N", "call a game a draw after this many pieces a side",
		1, maxMatchPieces).Default(fmt.Sprint(versus.DefaultMaxPieces))
	matchOutFlag = setting.Folder("out", "save each game as a replay in this folder")
)

func matchCommand(e *Extension) frame.Command {
	return frame.Command{
		Name: "match", Args: "MODEL MODEL", Summary: "Play two modern bots against each other",
		About: "Plays versus games, and estimates how much stronger the first bot is. They are in pairs, with the " +
			"pieces swapped for the second, unless the rules give both sides the same pieces. " +
			"A bot is a modern model, or tbp:COMMAND for a program that speaks the Tetris Bot " +
			"Protocol. One that crashes, hangs, floods its output or moves illegally forfeits the game, and one that " +
			"never moves is an error. Ctrl-C gives the result so far.\n\n" +
			"--think is CPU time, and an outside bot is suspended while it waits. With an outside bot, both sides " +
			"think for " +
			tbp.DefaultThink.String() + " and neither sees its queued garbage, unless told otherwise. " +
			"Two models use their own limits.",
		Examples: []string{
			"match model.json evolved-versus --nodes 20000 # repeats exactly",
			"match new.json old.json --think 10ms --sprt 0,30 # is it better?",
			"match evolved-versus 'tbp:./cold-clear-2' --games 20 --out games",
		},
		Flags: slices.Concat([]setting.Setting{matchGamesFlag, sprtFlag, drawFlag, matchOutFlag}, modernFlags(),
			[]setting.Setting{
				outside.Timeout, ability.EvalSeed,
				WorkersFlag.Help("games to play at once (default: one on each core)"),
				files.Force, frame.JSONFlag,
			}),
		Run: e.Bind(runMatch),
	}
}

func parseSPRT(typed string) (*versus.SPRT, error) {
	low, high, _ := strings.Cut(strings.Trim(typed, "[] "), ",")
	var test versus.SPRT
	var lowErr, highErr error
	test.Low, lowErr = strconv.ParseFloat(strings.TrimSpace(low), 64)
	test.High, highErr = strconv.ParseFloat(strings.TrimSpace(high), 64)
	if lowErr != nil || highErr != nil {
		return nil, fmt.Errorf("%s is not two differences in Elo, such as 0,30", text.Quote(typed))
	}
	return &test, test.Validate()
}

func runMatch(c *Call) error {
	bots, rules, err := matchBots(c)
	if err != nil {
		return err
	}
	match := versus.Match{
		Rules: rules, Seed: ability.EvalSeed.Get(c), Games: matchGamesFlag.Or(c, defaultMatchGames),
		SPRT: sprtFlag.Get(c), MaxPieces: drawFlag.Get(c), Workers: c.Workers(),
		HideGarbage: c.hidesGarbage(c.Args[0]),
	}
	if match.SPRT != nil {
		match.Games = matchGamesFlag.Or(c, defaultSPRTGames)
	}
	report := newMatchReport(c.Args)
	players, err := seatBots(c, bots, &match, report)
	if err != nil {
		return err
	}
	save, err := replaySaver(c, match.Games, bots)
	if err != nil {
		return err
	}

	total := int64(match.Games)
	if match.SPRT != nil {
		total = 0
	}
	progress := c.Progress("match", total)
	match.OnGame = func(game versus.Game, so versus.Result) error {
		for side, cause := range game.Forfeits {
			if cause != "" && report.noteForfeit(side, game.Number, cause) {
				progress.Notef("Game %d: %s forfeits: %s", game.Number, c.Args[side], cause)
			}
		}
		progress.Update(int64(game.Number), matchStatus(match, so))
		return save(game)
	}
	result, err := match.Play(c.Context, players[0], players[1])
	progress.Done()
	if broken, ok := errors.AsType[*versus.NoMoveError](err); ok {
		return fmt.Errorf("%s made no move: %s", text.Safe(c.Args[broken.Player-1]), broken.Cause)
	}
	if result.Games() == 0 {
		return err
	}
	for i, bot := range bots {
		c.warnOfModel(c.Args[i], playerName(c.Args[i]), game.CaveatOf(bot))
		report.Players[i].Search, report.Players[i].limit = bot.Search()
	}
	report.fill(match, result, err != nil)
	if c.JSON() {
		for _, word := range slices.Compact(slices.Clone(c.Args)) {
			for _, warning := range c.warnings[word] {
				report.warnf("%s: %s", word, warning)
			}
		}
		return errors.Join(err, c.PrintJSON(report))
	}
	report.print(c)
	if c.Has(matchOutFlag) {
		c.Notef("To watch a game: %s replay %s", c.Program, text.ShellWord(matchReplayPath(c, match.Games, 1)))
	}
	return err
}

// matchBots loads the two bots. An outside bot or the baseline takes the rules of a model that it meets.
func matchBots(c *Call) (bots [2]game.Bot, rules modern.Rules, err error) {
	baselineRules := modernplay.Game.Rules
	if slices.ContainsFunc(c.Args, isOutside) && !c.Has(modernplay.Nodes, modernplay.Think) {
		c.Values = modernplay.Think.With(c, tbp.DefaultThink)
	}
	for i, word := range c.Args {
		model, err := c.Model(word, baselineRules)
		if err != nil {
			return bots, rules, err
		}
		if bots[i] = model.Bot; bots[i].Rules().Game() != modernplay.Game {
			return bots, rules, notModern(c, word)
		}
		baselineRules = bots[i].Rules()
	}
	both := [2]modernplay.Rules{bots[0].Rules().(modernplay.Rules), bots[1].Rules().(modernplay.Rules)}
	for i, word := range c.Args {
		if _, baseline := bots[i].(game.Random); baseline || isOutside(word) {
			both[i] = both[1-i]
		}
	}
	for i := range both {
		// A garbage rate in a model's file imitates an opponent, and a match has a real one.
		if !c.Has(modernplay.Garbage) {
			both[i].Garbage.Rate = 0
		}
	}
	return bots, modern.Rules(both[0]), catalog.SameRules(c.Args[0], c.Args[1], both[0], both[1])
}

// seatBots settles each bot's limit, and returns the players.
func seatBots(c *Call, bots [2]game.Bot, match *versus.Match,
	report *matchReport) (players [2]versus.Player, err error) {
	anyOutside := slices.ContainsFunc(c.Args, isOutside)
	switch {
	case c.Has(modernplay.Nodes) && !anyOutside:
		if err := c.Refuse("--nodes is the limit of both models", modernplay.Think); err != nil {
			return players, err
		}
	case c.Has(modernplay.Nodes): // Then --think is for the outside bot alone.
	default:
		match.Think = modernplay.Think.Get(c)
	}
	for i, bot := range bots {
		switch bot := bot.(type) {
		case *outside.Bot:
			players[i] = bot.NewPolicy
			report.Players[i].think = cmp.Or(bot.Command.Think, tbp.DefaultThink)
		case modernplay.PolicyBot:
			players[i] = bot.NewPolicy
		case modernplay.Bot:
			search := &bot.Data.Search
			if c.Has(modernplay.Nodes) {
				search.Time = 0
			}
			players[i] = versus.PlayerOf(*bot.Data)
			report.Players[i].think = search.Time
		default:
			players[i] = func() (modernbot.Policy, error) { return modernrow.PolicyOf(game.GuestOf(bot)) }
		}
	}
	return players, nil
}
