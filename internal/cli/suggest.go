package cli

import (
	"slices"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/feature"
	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/text"
)

func suggestCommand() Command {
	return Command{
		Name:    "suggest",
		Args:    "MODEL",
		Summary: "Rank the placements of one position, and say why",
		About: `It shows the best move on the board, what each feature gives it over the
runner-up, and the ranking. Columns and rows count from 0, at the left and the floor.

The preview is the pieces of --next. A depth beyond them averages over the
pieces that could come.`,
		Examples: []string{
			"suggest dt20 --position '##....####/###.######' --piece T",
			"suggest model.json --position board.txt --piece S --next IO # look three pieces deep",
			"suggest dt20 --piece L --depth 2 --json # average over the unseen next piece",
		},
		Flags: slices.Concat([]Flag{
			PositionFlag(),
			StringFlag("piece", "PIECE", "the piece to place: I, O, T, S, Z, J or L, or under the wide rules an orientation number (required)"),
			StringFlag("next", "PIECES", "the pieces that follow, such as IO"),
			CountFlag("top", "N", "how many placements to list; 0 lists all", 0, NoLimit).Default("10"),
		}, RulesFlags(), SearchFlags(), []Flag{JSONFlag()}),
		Run: runSuggest,
	}
}

// A suggestion is a position and what a bot makes of it.
type suggestion struct {
	model   string
	bot     agent.Bot
	board   tetris.Board
	pieces  []tetris.Piece // The current piece, then the preview.
	options []agent.Option // In enumeration order.
}

func runSuggest(c *Call) error {
	if c.JSON() {
		if err := c.Refuse("--json lists every placement", "top"); err != nil {
			return err
		}
	}
	model, err := c.LoadModel(c.Args[0])
	if err != nil {
		return err
	}
	if model.Flip != nil {
		return Usagef("%s plays flip, and suggest is for Tetris; the solve command answers flip puzzles", InputName(c.Args[0]))
	}
	s := suggestion{model: c.Args[0]}
	rules, err := c.TetrisRules(model.Tetris.Rules)
	if err != nil {
		return err
	}
	if s.pieces, err = suggestPieces(c, rules); err != nil {
		return err
	}
	if s.bot, err = suggestBot(c, *model.Tetris, rules, len(s.pieces)-1); err != nil {
		return err
	}
	if s.board, err = c.Position(rules); err != nil {
		return err
	}
	if err := s.rank(); err != nil {
		return err
	}
	if c.JSON() {
		return c.PrintJSON(s.result())
	}
	s.print(c)
	return nil
}

// suggestPieces returns --piece, then those of --next.
func suggestPieces(c *Call, rules tetris.Rules) ([]tetris.Piece, error) {
	current, err := rules.ParsePieces(c.String("piece"))
	if err != nil {
		return nil, Usage(text.InFile("--piece", err))
	}
	next, err := rules.ParsePieces(c.String("next"))
	switch {
	case err != nil:
		return nil, Usage(text.InFile("--next", err))
	case len(current) == 0:
		return nil, Usagef("suggest needs the piece to place, as in --piece T")
	case len(current) > 1:
		return nil, Usagef("--piece takes one piece, not %d; those that follow go in --next", len(current))
	case len(next) > tetris.MaxPreview:
		return nil, Usagef("--next has %d pieces, past the preview's limit of %d", len(next), tetris.MaxPreview)
	case c.Has("preview") && len(next) != rules.Preview:
		return nil, Usagef("--preview %d needs %s in --next, not %d; --next alone sets the preview",
			rules.Preview, text.Plural(rules.Preview, "piece"), len(next))
	}
	return append(current, next...), nil
}

// suggestBot fits a bot's search to the preview that the command line gives.
func suggestBot(c *Call, saved agent.Bot, rules tetris.Rules, preview int) (agent.Bot, error) {
	unspecified := !c.Has("next") && rules.Preview > 0
	if unspecified && rules.Preview == saved.Rules.Preview {
		// No flag changed the preview: it ran out, and the depth shrinks with it.
		saved.Search.Depth = max(saved.Search.Depth-saved.Rules.Preview, 1)
		saved.Rules.Preview = 0
	}
	expected := rules.Preview
	rules.Preview = preview
	bot, err := c.TetrisBotUnder(saved, rules)
	if err == nil && unspecified {
		c.Notef("These rules preview %s, but there is no --next, so the search knows only the current one.", text.Plural(expected, "piece"))
	}
	return bot, err
}

func (s *suggestion) rank() error {
	state, err := tetris.Scripted(s.bot.Rules, s.board, tetris.Tally{}, s.pieces...)
	if err != nil {
		return Usage(err)
	}
	policy, err := s.bot.Policy()
	if err != nil {
		return err
	}
	if lookahead, ok := policy.(*agent.Lookahead); ok && !state.Lost() {
		s.options = lookahead.Rank(&state)
		return nil
	}
	// Rookie gives a move and no ranking; in a lost position there is neither.
	choice, chosen := policy.Choose(&state)
	for _, p := range s.bot.Rules.Placements(nil, &s.board, s.pieces[0]) {
		option := agent.Option{Placement: p, Rank: 1, Fatal: s.board.Fatal(p)}
		if chosen && p == choice {
			option.Rank = 0
		}
		s.options = append(s.options, option)
	}
	return nil
}

type suggestResult struct {
	Model      string        `json:"model"`
	Rules      tetris.Rules  `json:"rules"`
	Search     agent.Search  `json:"search"`
	Position   string        `json:"position"`
	Piece      string        `json:"piece"`
	Next       []string      `json:"next"`
	Best       *suggestMove  `json:"best"`
	Placements []suggestMove `json:"placements"`
}

type suggestMove struct {
	Shape  string `json:"shape"`
	Column int    `json:"column"`
	Row    int    `json:"row"`
	Fatal  bool   `json:"fatal"`
	*suggestOutcome
}

// suggestOutcome holds the keys that a fatal placement lacks.
type suggestOutcome struct {
	After    string             `json:"after"`
	Value    *float64           `json:"value"`
	Features map[string]float64 `json:"features"`
}

func (s *suggestion) result() suggestResult {
	result := suggestResult{
		Model: s.model, Rules: s.bot.Rules, Search: s.bot.Search, Position: s.board.String(),
		Piece: s.pieces[0].String(), Next: s.nextNames(), Placements: []suggestMove{},
	}
	var outcome feature.Outcome
	for _, option := range s.options {
		p := option.Placement
		move := suggestMove{Shape: p.Shape.String(), Column: p.Column, Row: p.Row, Fatal: option.Fatal}
		if !option.Fatal {
			outcome.Load(&s.board, p)
			move.suggestOutcome = &suggestOutcome{After: outcome.After().String(), Features: map[string]float64{}}
			for _, f := range feature.Builtin() {
				move.Features[f.Name] = f.Value(&outcome)
			}
			if option.Survives {
				move.Value = &option.Value
			}
			if option.Rank == 0 {
				result.Best = &move
			}
		}
		result.Placements = append(result.Placements, move)
	}
	return result
}

func (s *suggestion) nextNames() []string {
	names := []string{}
	for _, piece := range s.pieces[1:] {
		names = append(names, piece.String())
	}
	return names
}
