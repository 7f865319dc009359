package cli

import (
	"errors"
	"strings"

	"github.com/flipstack/flipstack/internal/base/files"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/cli/frame"
	"github.com/flipstack/flipstack/internal/run/training"
)

var tableFlag = setting.Bool("table", "print the result as a Markdown table")

func compareCommand(e *Extension) frame.Command {
	return frame.Command{
		Name: "compare", Args: "RUN...", Summary: "Compare finished training runs, over their seeds",
		About: "A RUN is a model that train saved, with its checkpoint beside it. Runs that differ only in their " +
			"seeds are a group, named by the settings that set it apart. For each group it shows how the models " +
			"measured along the way and at the end. It plays no games.",
		Examples: []string{
			"compare cmaes-*.json cem-*.json --plot optimizers.svg # after train --seeds 1-5, once for each",
			"compare runs/*.json --table",
		},
		Flags: []setting.Setting{
			plotFlag.Help("draw the groups' curves, as .svg or .png"), tableFlag, files.Force, frame.JSONFlag,
		},
		Run: e.Bind(runCompare),
	}
}

// checkOneFormat refuses --table beside --json.
func checkOneFormat(c *Call) error {
	if c.JSON() {
		return c.Refuse("--json prints JSON alone", tableFlag)
	}
	return nil
}

func runCompare(c *Call) error {
	if err := checkOneFormat(c); err != nil {
		return err
	}
	request := training.Request{
		Values: c.Values, Files: c.Set, Plot: plotFlag.Get(c), Force: files.Force.Get(c), Own: c.Own(),
		Program: c.Program,
	}
	comparison, err := training.Compare(request, c.Args)
	switch {
	case comparison == nil:
	case c.JSON():
		return errors.Join(err, c.PrintJSON(comparison))
	case tableFlag.Get(c):
		for line := range strings.SplitSeq(comparison.Caption(), "\n") {
			c.Printf("%s\n", text.Markdown(line))
		}
		c.Printf("\n%s", text.MarkdownTable(comparison.Rows()))
	default:
		c.Printf("%s\n\n", comparison.Caption())
		c.PrintTable("r", comparison.Rows())
	}
	return err
}
