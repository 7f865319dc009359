package flipbfs

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestBoardRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := drawBoard(t, drawRules(t, 130, rapid.SampledFrom([]int{130, 400}).Draw(t, "cells")).Size)
		if again := must(ParseBoard(b.String())); !again.Equal(b) {
			t.Fatalf("%v was parsed as %v", b, again)
		}
		if again := NewBoard(b.Size(), slices.Collect(b.Cells())...); !again.Equal(b) || b.Count() != strings.Count(b.String(), "#") {
			t.Fatalf("%v has the cells %v, and counts %d", b, again, b.Count())
		}
		if b.Size().Cells() <= MaxPlayCells && !FromBits(b.Size(), b.Bits()).Equal(b) {
			t.Fatalf("%v was packed as %b", b, b.Bits())
		}
	})
}

func TestParseRefusals(t *testing.T) {
	for _, text := range []string{"", "#./#", "#x#", "#./"} {
		if b, err := ParseBoard(text); err == nil {
			t.Errorf("%q was read as the board %v", text, b)
		}
	}
	for _, text := range []string{"", "4", "4x", "0x4", "-4x4", "4x4x4", "99999999999x1"} {
		if size, err := ParseSize(text); err == nil {
			t.Errorf("%q was read as the size %v", text, size)
		}
	}
}

func TestPressLeavesTheBoardAlone(t *testing.T) {
	rules := lightsOut(4, 3)
	b := NewBoard(rules.Size)
	cross := rules.Press(b, Cell{0, 1})
	rules.Toggle = RowColumn
	if lines := rules.Press(b, Cell{0, 1}); cross.String() != "###./.#../...." || lines.String() != "####/.#../.#.." || b.Count() != 0 {
		t.Errorf("got %v and %v from %v", cross, lines, b)
	}
}

func TestRulesAsJSON(t *testing.T) {
	const want = `{"size":"4x4","goal":"either","toggle":"cross"}`
	var rules Rules
	if err := json.Unmarshal([]byte(want), &rules); err != nil || rules != DefaultRules() || string(must(json.Marshal(rules))) != want {
		t.Errorf("got %v, %v", rules, err)
	}
}

func TestDealGivesEverySolvableUnsolvedBoard(t *testing.T) {
	rules := Rules{Size: Size{3, 2}, Goal: Either, Toggle: Cross}
	dealt := map[uint64]bool{}
	for seed := range uint64(1000) {
		dealt[must(rules.Deal(seed)).Bits()] = true
	}
	for packed, steps := range searchFromGoals(rules).steps {
		if dealt[uint64(packed)] != (steps > 1) {
			t.Errorf("%v, at distance %d, dealt: %t", FromBits(rules.Size, uint64(packed)), int(steps)-1, dealt[uint64(packed)])
		}
	}
}

func TestRulesWithNothingToDeal(t *testing.T) {
	for _, rules := range []Rules{{Size: Size{2, 1}, Goal: Either, Toggle: Cross}, {Size: Size{1, 7}, Goal: Either, Toggle: RowColumn}} {
		if _, err := rules.Deal(0); err == nil || rules.Playable() == nil {
			t.Errorf("%v was accepted", rules)
		}
	}
	if err := lightsOut(13, 5).Playable(); err == nil || !strings.Contains(err.Error(), "64 cells") {
		t.Errorf("65 cells: got %v", err)
	}
}
