package cli

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/flipstack/flipstack/env/tetris"
	"github.com/flipstack/flipstack/internal/text"
	"github.com/flipstack/flipstack/models"
)

// LoadModel returns, as it was saved, the model that word names: a file if
// there is one, or else a built-in model.
func (c *Call) LoadModel(word string) (*models.Model, error) {
	if !isInputFile(word) {
		model, err := models.Builtin(word)
		switch {
		case err == nil:
			return model, nil
		case isInputFile(word + ".json"):
			return nil, Usagef("unknown model %s (did you mean %s?)", text.Quote(word), text.Quote(word+".json"))
		case !exists(word) && !strings.ContainsAny(word, `./\`):
			return nil, Usagef("%w, or the path of a model file", err)
		}
	}
	flag := ""
	if c.Has("from") && c.String("from") == word {
		flag = "from"
	}
	input, err := c.open(flag, word)
	if err != nil {
		if name := strings.TrimSuffix(word, ".json"); name != word && text.Nearest(name, models.Names()) == name {
			err = fmt.Errorf("%w; the built-in model is plain %s", err, text.Quote(name))
		}
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(input, models.MaxFileSize+1))
	if err != nil {
		return nil, text.InFile(InputName(word), cause(err))
	}
	model, err := models.Parse(data, nil)
	return model, text.InFile(InputName(word), err)
}

// Model is [Call.LoadModel] with the rules and search flags applied.
func (c *Call) Model(word string) (*models.Model, error) {
	model, err := c.LoadModel(word)
	switch {
	case err != nil:
	case model.Flip != nil:
		*model.Flip, err = c.FlipBot(*model.Flip)
	default:
		*model.Tetris, err = c.TetrisBot(*model.Tetris)
	}
	if err != nil {
		return nil, err
	}
	return model, nil
}

// ModelOf is [Call.LoadModel] for a flag's value; nil if it was not given.
func (c *Call) ModelOf(flag string) (*models.Model, error) {
	if !c.Has(flag) {
		return nil, nil
	}
	return c.LoadModel(c.String(flag))
}

// describeRules words a model's rules, as in "standard 10x20, uniform, preview 1".
func describeRules(model *models.Model) string {
	if model.Flip != nil {
		return "flip " + model.Flip.Rules.String()
	}
	return model.Tetris.Rules.String()
}

// describeSearch words a model's search, as in "depth 2, beam 6".
func describeSearch(model *models.Model) string {
	switch {
	case model.Flip == nil:
		return model.Tetris.Search.String()
	case model.Flip.Optimal:
		return "exact solver"
	}
	return fmt.Sprint("depth ", model.Flip.Depth)
}

// describeModel words a model's rules and search.
func describeModel(model *models.Model) string {
	return describeRules(model) + "; " + describeSearch(model)
}

// PositionFlag is --position. See [Call.Position].
func PositionFlag() Flag {
	return StringFlag("position", "FILE|ROWS", "the board: rows from the top, on lines or joined by /, with . for an empty cell and # for a filled one (default: empty)")
}

// PiecesFlag is --pieces. See [Call.Pieces].
func PiecesFlag() Flag {
	return StringFlag("pieces", "FILE|TEXT", "the pieces to play: letters such as TIOSZ, or under the wide rules orientation numbers")
}

// Position returns the board of --position, or an empty one.
func (c *Call) Position(rules tetris.Rules) (tetris.Board, error) {
	const limit = 1 << 20
	return parseFileOrText(c, "position", limit, func(rows string) (tetris.Board, error) {
		return tetris.ParseBoard(rules.Size, rows)
	})
}

// Pieces returns the pieces of --pieces, or nil if it was not given.
func (c *Call) Pieces(rules tetris.Rules) ([]tetris.Piece, error) {
	const limit = 64 << 20
	return parseFileOrText(c, "pieces", limit, func(letters string) ([]tetris.Piece, error) {
		pieces, err := rules.ParsePieces(letters)
		if err == nil && len(pieces) == 0 && c.Has("pieces") {
			err = errors.New("there are no pieces; write letters such as TIOSZ")
		}
		return pieces, err
	})
}

// parseFileOrText reads a flag whose value is a file if there is one, and else
// the text itself, which makes a fault in it one of the command line.
func parseFileOrText[T any](c *Call, flag string, limit int64, parse func(string) (T, error)) (value T, err error) {
	word := c.String(flag)
	if !isInputFile(word) {
		value, err = parse(text.Decode([]byte(word)))
		if err == nil || !looksLikePath(word) {
			return value, Usage(text.InFile("--"+flag, err))
		}
	}
	input, err := c.open(flag, word)
	if err != nil {
		return value, err
	}
	source, err := text.ReadAll(input, limit)
	if err != nil {
		return value, text.InFile(InputName(word), cause(err))
	}
	if value, err = parse(source); err == nil && strings.TrimSpace(source) == "" {
		c.Notef("Note: %s is empty.", InputName(word))
	}
	return value, text.InFile(InputName(word), err)
}

// looksLikePath tells "board.txt" from a mistyped row or list of pieces.
func looksLikePath(word string) bool { return fileEnding.MatchString(word) }

var fileEnding = regexp.MustCompile(`[\pL\d]\.[a-z]{3,5}$`)
