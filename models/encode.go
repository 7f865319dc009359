package models

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/flipstack/flipstack/agent/feature"
)

// file is a model's keys, in the order in which they are written.
type file struct {
	Format    int              `json:"format"`
	Game      string           `json:"game"`
	About     string           `json:"about,omitempty"`
	Source    string           `json:"source,omitempty"`
	Rules     any              `json:"rules"`
	Search    any              `json:"search,omitempty"`
	Policy    string           `json:"policy,omitempty"`
	Weights   json.RawMessage  `json:"weights,omitempty"`
	Published []PublishedScore `json:"published,omitempty"`
	Training  *Training        `json:"training,omitempty"`
}

// Encode returns the model's file: indented JSON, the same bytes for the same
// model, with every weight exact. It refuses a model that [Parse] would.
func (m *Model) Encode() ([]byte, error) {
	data, err := m.encode()
	if err != nil {
		return nil, fmt.Errorf("the model can't be saved: %w", err)
	}
	return data, nil
}

func (m *Model) encode() ([]byte, error) {
	f := file{Format: format, Game: m.Game(), About: m.About, Source: m.Source, Published: m.Published, Training: m.Training}
	var own feature.Set
	var err error
	switch {
	case (m.Tetris == nil) == (m.Flip == nil):
		err = errors.New("exactly one of Tetris and Flip must be set")
	case m.Flip != nil && m.Flip.Optimal:
		f.Rules, f.Policy, err = m.Flip.Rules, optimalPolicy, m.Flip.Validate()
	case m.Flip != nil:
		f.Rules, f.Search, err = m.Flip.Rules, map[string]int{"depth": m.Flip.Depth}, m.Flip.Validate()
	case m.Tetris.Rookie:
		f.Rules, f.Policy, err = m.Tetris.Rules, rookiePolicy, m.Tetris.Validate()
	default:
		f.Rules, f.Search, own, err = m.Tetris.Rules, m.Tetris.Search, m.Tetris.Features, m.Tetris.Validate()
	}
	if err == nil && f.Policy == "" {
		f.Weights, err = weightsObject(m.Weights())
	}
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(f); err != nil {
		return nil, err
	}
	_, err = Parse(data.Bytes(), own)
	return data.Bytes(), err
}

// weightsObject keeps the features' order, which a Go map would lose.
func weightsObject(features []string, weights []float64) (json.RawMessage, error) {
	members := make([][]byte, len(features))
	for i, name := range features {
		member, err := json.Marshal(map[string]float64{name: weights[i]})
		if err != nil {
			return nil, err
		}
		members[i] = member[1 : len(member)-1]
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}
