package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game/catalog"
)

// Each case trains a base run, and one more for each change.
var compareCases = []struct {
	base string
	// apart holds flags that must make a group of their own, and the words that must name it.
	apart map[string]string
	// alike holds flags that must leave a run in the base's group.
	alike []string
}{
	{
		base: "--size 6x6 --preview 1 --features holes,lines --train-size 6x5",
		apart: map[string]string{
			"--size 6x7": "size 6x7", "--rules wide": "rules wide", "--randomizer bag": "randomizer bag",
			"--preview 0": "preview 0", "--depth 1": "depth 1", "--beam 2": "beam 2", "--features dt": "features dt",
			"--train-size 6x6": "train-size 6x6", "--optimizer ga": "optimizer ga", "--population 5": "population 5",
			"--generations 2": "generations 2", "--budget 9M": "budget 9,000,000", "--from a/m.json": "from m.json #",
			"--from b/m.json":       "from m.json #",
			"--time 1h --workers 1": "workers 1", "--time 1h --workers 2": "workers 2",
		},
		alike: []string{"--features Lines,holes", "--train-size 6X5", "--workers 1", "--objective lines"},
	},
	{
		base:  "--size 6x6 --from a/m.json",
		apart: map[string]string{"--from b/m.json": "from m.json #", "--features -lines": "features -lines"},
		alike: []string{"--from renamed.json"},
	},
	{
		base: "--rules modern --nodes 20 --train-nodes 20 --garbage 0.1 --features holes,attack",
		apart: map[string]string{
			"--garbage 2": "garbage.rate 2", `--garbage {"rate":0.1,"cap":3}`: "garbage.cap 3",
			"--attack jstris": "attack jstris", `--attack {"perfect_clear":1}`: "attack.perfect_clear 1",
			"--nodes 30": "nodes 30", "--unseen 1": "unseen 1", "--train-nodes 30": "train-nodes 30",
			"--objective attack": "objective attack", "--think 1ms": "think 1ms",
			"--queued-garbage hidden": "queued_garbage hidden", "--rules tetrio": "rules tetrio",
			"--kicks srs+": "kicks srs+", "--half-turns on": "half-turns true", "--spins all": "spins all",
			`--spawn {"above":1}`: "spawn.above 1", "--same-pieces on": "same-pieces true",
		},
		alike: []string{"--train-nodes 2e1", `--garbage {"rate":0.1}`},
	},
	{
		base: "--game flip --size 3x3",
		apart: map[string]string{
			"--goal off": "goal off", "--toggle row-column": "toggle row-column", "--depth 1": "depth 1",
		},
	},
}

func TestCompareCasesCoverEverySetting(t *testing.T) {
	for _, flag := range setting.Flags(catalog.Settings(catalog.Rules, catalog.Search, catalog.Train)) {
		covered := false
		for _, c := range compareCases {
			for flags := range c.apart {
				covered = covered || strings.HasPrefix(flags, flag+" ")
			}
		}
		if !covered {
			t.Errorf("no case shows that compare tells runs apart by %s", flag)
		}
	}
}

func TestComparePoolsOnlyRunsThatDifferInTheirSeeds(t *testing.T) {
	for _, c := range compareCases {
		t.Chdir(t.TempDir())
		for path, weights := range map[string]string{
			"a/m.json": `"holes": -4, "lines": 1`, "b/m.json": `"holes": -3, "lines": 1`,
			"renamed.json": `"lines": 1.0, "holes": -4`,
		} {
			os.MkdirAll(filepath.Dir(path), 0o777)
			os.WriteFile(path, []byte(`{"weights": {`+weights+`}}`), 0o666)
		}
		changes := append([]string{""}, c.alike...)
		for flags := range c.apart {
			changes = append(changes, flags)
		}
		arguments := []string{"compare", "--json"}
		for seed, flags := range changes {
			line := fmt.Sprintf("train --generations 1 --population 4 %s %s --seed %d --out %[3]d.json",
				c.base, flags, seed)
			if output, err := exec.Command("flipstack", strings.Fields(line)...).CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", line, err, output)
			}
			arguments = append(arguments, fmt.Sprint(seed, ".json"))
		}
		output, err := exec.Command("flipstack", arguments...).CombinedOutput()
		var comparison struct {
			Groups []struct {
				Name  string
				Seeds []int
			}
		}
		if err != nil || json.Unmarshal(output, &comparison) != nil || len(comparison.Groups) != 1+len(c.apart) {
			t.Fatalf("%s: want %d groups, got %v\n%s", c.base, 1+len(c.apart), err, output)
		}
		if seeds := comparison.Groups[0].Seeds; len(seeds) != 1+len(c.alike) || slices.Max(seeds) != len(c.alike) {
			t.Errorf("%s: the base's group has the runs %v of %q", c.base, seeds, changes)
		}
		for _, group := range comparison.Groups[1:] {
			if flags := changes[group.Seeds[0]]; !strings.Contains(group.Name, c.apart[flags]) {
				t.Errorf("%s %s: the group is named %q", c.base, flags, group.Name)
			}
		}
	}
}
