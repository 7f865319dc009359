package manual

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/flipstack/flipstack/models"
)

// A block is one example, and the place of its first line.
type block struct {
	page      string
	line      int
	language  string
	code      string
	exemption string // Why the block can't be run, if the page says so.
}

func (b block) String() string { return fmt.Sprintf("%s:%d", b.page, b.line) }

var (
	fence     = regexp.MustCompile("^([ \t>]*)(```+|~~~+) *(\\w*)")
	exemption = regexp.MustCompile(`<!-- not run: (\w.*) -->`)
)

func fencedBlocks(page, markdown string) (blocks []block) {
	lines := strings.Split(markdown, "\n")
	for i := 0; i < len(lines); i++ {
		opening := fence.FindStringSubmatch(lines[i])
		if opening == nil {
			continue
		}
		indent, marks := opening[1], opening[2]
		b := block{page: page, line: i + 2, language: opening[3]}
		if reason := exemption.FindStringSubmatch(lines[max(i-1, 0)]); reason != nil {
			b.exemption = reason[1]
		}
		for i++; i < len(lines) && !strings.HasPrefix(lines[i], indent+marks); i++ {
			b.code += strings.TrimPrefix(lines[i], indent) + "\n"
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// follow does what a reader of the blocks would do, up to the first block that fails.
func (r *reader) follow(blocks []block) error {
	for _, b := range blocks {
		if err := r.run(b); err != nil {
			return fmt.Errorf("%v: %w", b, err)
		}
	}
	return r.runGoFragments()
}

func (r *reader) run(b block) error {
	if b.exemption != "" {
		r.t.Logf("%v is not run: %s", b, b.exemption)
		return nil
	}
	switch b.language {
	case "sh":
		return r.runShell(b.code)
	case "go":
		return r.addGo(b)
	case "python":
		return r.runPython(b)
	case "json":
		return checkJSON([]byte(b.code))
	case "text":
		return nil
	}
	return fmt.Errorf("a block in the language %q is neither run nor exempt; see go doc ./internal/testkit/manual",
		b.language)
}

func checkJSON(code []byte) error {
	var value any
	if err := json.Unmarshal(code, &value); err != nil {
		return err
	}
	if object, _ := value.(map[string]any); object["weights"] == nil && object["policy"] == nil {
		return nil
	}
	_, err := models.Parse(code, nil)
	return err
}

func TestExamplesOfThePages(t *testing.T) {
	t.Parallel()
	for _, page := range pages(t) {
		name := filepath.ToSlash(must(filepath.Rel(checkout, page)))
		blocks := fencedBlocks(name, string(must(os.ReadFile(page))))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := newReader(t).follow(blocks); err != nil {
				t.Error(err)
			}
		})
	}
}

var (
	commandList = regexp.MustCompile(`(?s)\nCommands:\n.*?\n\n`)
	commandName = regexp.MustCompile(`(?m)^  ([a-z]+)`)
	examples    = regexp.MustCompile(`\nExamples:\n((?:  .*\n)+)`)
)

func TestExamplesOfTheHelp(t *testing.T) {
	t.Parallel()
	setups := map[string]string{}
	for _, section := range must(txtar.ParseFile("testdata/help.txtar")).Files {
		setups[section.Name] = string(section.Data)
	}
	for _, command := range commands(t) {
		t.Run(strings.Join(command, " "), func(t *testing.T) {
			t.Parallel()
			name := strings.Join(command, " ")
			help := helpOf(t, command...)
			found := examples.FindStringSubmatch(help)
			if found == nil {
				t.Fatalf("found no examples in:\n%s", help)
			}
			r := newReader(t)
			if err := r.runShell(setups[name]); err != nil {
				t.Fatalf("testdata/help.txtar: %v", err)
			}
			if err := r.runShell(found[1]); err != nil {
				t.Error(err)
			}
		})
	}
}

// commands lists the command lines that have a help of their own.
func commands(t *testing.T) [][]string {
	lines := [][]string{{"flipstack"}, {"flipstack-cluster", "worker"}}
	names := commandName.FindAllStringSubmatch(commandList.FindString(helpOf(t, "flipstack")), -1)
	if len(names) == 0 {
		t.Fatal("found no commands in the help")
	}
	for _, name := range names {
		lines = append(lines, []string{"flipstack", name[1]})
	}
	return lines
}

func helpOf(t *testing.T, command ...string) string {
	help, err := newReader(t).output(filepath.Join(programs, command[0]), append(command[1:], "--help")...)
	if err != nil {
		t.Fatal(err)
	}
	return help
}

func TestBrokenExamplesFail(t *testing.T) {
	for _, broken := range []struct{ language, code, want string }{
		{"sh", "flipstack eval dt20 --budgte 1M", "budgte"},
		{"sh", "flipstack eval dt20 --budget 8Q", "8Q"},
		{"sh", "flipstack models nobody | flipstack models\nflipstack models", "nobody"},
		{"sh", "flipstack models nobody && flipstack models", "nobody"},
		{"sh", "flipstack replay missing.replay", "missing.replay"},
		{"sh", "flipstack-cluster worker --temporel 127.0.0.1:7233", "temporel"},
		{"sh", "go install ./cmd/missing", "cmd/missing"},
		{"sh", "flipstak models", "flipstak"},
		{"go", "tetris.NoRules()", "page.md:2"},
		{"go", `return errors.New("refused")`, "refused"},
		{"go", "package main\nfunc main() { missing() }", "undefined: missing"},
		{"python", "import flipstack\nflipstack.evalute()", "evalute"},
		{"json", `{"weights": {"hoels": 1}}`, "hoels"},
		{"json", `{"move": 1,}`, "invalid character"},
		{"", "flipstack models", "neither run nor exempt"},
	} {
		t.Run(broken.want, func(t *testing.T) {
			page := "```" + broken.language + "\n" + broken.code + "\n```\n"
			err := newReader(t).follow(fencedBlocks("page.md", page))
			if err == nil || !strings.Contains(err.Error(), broken.want) {
				t.Errorf("%sgives %v", page, err)
			}
		})
	}
}
