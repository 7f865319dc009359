package cli

import (
	"errors"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/run/training"
)

func compareCommand() Command {
	return Command{
		Name: "compare", Args: "RUN...", Summary: "Compare finished training runs, over their seeds",
		About: "A RUN is a model that train saved, with its checkpoint beside it. Runs that differ only in their seeds are a group, " +
			"named by the settings that set it apart. For each group it shows how the models measured along the way and at the end. It plays no games.",
		Examples: []string{
			"compare cmaes-*.json cem-*.json --plot optimizers.svg # after train --seeds 1-5, once for each",
			"compare runs/*.json --table",
		},
		Flags: []setting.Setting{setting.File("plot", "draw the groups' curves, as .svg or .png"), tableFlag(), ForceFlag(), JSONFlag()},
		Run:   runCompare,
	}
}

func tableFlag() setting.Setting {
	return setting.Bool("table", "print the result as a Markdown table")
}

// checkOneFormat refuses --table beside --json.
func checkOneFormat(c *Call) error {
	if c.JSON() {
		return c.Refuse("--json prints JSON alone", "table")
	}
	return nil
}

func runCompare(c *Call) error {
	if err := checkOneFormat(c); err != nil {
		return err
	}
	comparison, err := training.Compare(training.Request{Values: c.Values, Files: c.Set, Own: c.Own(), Program: c.Program}, c.Args)
	switch {
	case comparison == nil:
	case c.JSON():
		return errors.Join(err, c.printJSON(comparison))
	case c.Bool("table"):
		for line := range strings.SplitSeq(comparison.Caption(), "\n") {
			c.Printf("%s\n", text.Markdown(line))
		}
		c.Printf("\n%s", text.MarkdownTable(comparison.Rows()))
	default:
		c.Printf("%s\n\n", comparison.Caption())
		c.printTable("r", comparison.Rows())
	}
	return err
}
