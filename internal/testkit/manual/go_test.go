package manual

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/imports"
)

// largeField matches the fields of a struct literal that say how long an example runs.
var largeField = regexp.MustCompile(`\b(Games|Generations|Budget|MaxPieces|Nodes): *([\d_e]+)\b`)

var smallFields = map[string]int{"Games": 4, "Generations": 2, "Budget": 100_000, "MaxPieces": 200, "Nodes": 50}

// shrunkGo returns a block's code with small limits, and with its place in the page for the compiler's messages.
func shrunkGo(b block) string {
	code := largeField.ReplaceAllStringFunc(b.code, func(field string) string {
		parts := largeField.FindStringSubmatch(field)
		return fmt.Sprintf("%s: min(%s, %d)", parts[1], parts[2], smallFields[parts[1]])
	})
	return fmt.Sprintf("\n//line %v\n%s", b, code)
}

func isGoFile(source string) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	return err == nil
}

func (r *reader) addGo(b block) error {
	switch {
	case isGoFile(b.code):
		return r.buildProgram(shrunkGo(b))
	case isGoFile("package main\n" + b.code):
		r.declarations = append(r.declarations, b)
	default:
		r.statements = append(r.statements, b)
	}
	return nil
}

// buildProgram makes the reader's folder a module that uses the checkout, and builds source in it as ./mine.
func (r *reader) buildProgram(source string) error {
	must(0, os.WriteFile(filepath.Join(r.folder, "main.go"), []byte(source), 0o644))
	if !r.hasModule() {
		must(r.output("go", "mod", "init", "example.com/mine"))
		must(r.output("go", "work", "init", ".", checkout))
	}
	_, err := r.output("go", "build", "-pgo=off", ".")
	return err
}

func (r *reader) hasModule() bool {
	_, err := os.Stat(filepath.Join(r.folder, "go.mod"))
	return err == nil
}

// libraryImports imports every public package. Those that a page does not use are dropped again.
var libraryImports = sync.OnceValue(func() (lines string) {
	for _, p := range must(packages.Load(&packages.Config{Mode: packages.NeedName, Dir: checkout}, "./...")) {
		if p.Name != "main" && !strings.Contains(p.PkgPath, "/internal/") {
			lines += fmt.Sprintf("import %q\n", p.PkgPath)
		}
	}
	return lines
})

const fragmentsProgram = `package main
%s
%s
func main() {
	if err := runExamples(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func runExamples(ctx context.Context) error {
%s
	return nil
}
`

// runGoFragments runs the blocks that are no whole file as one program. Each
// block of statements lies in the scope of the blocks before it.
func (r *reader) runGoFragments() error {
	if len(r.declarations)+len(r.statements) == 0 {
		return nil
	}
	var declarations, statements string
	for _, b := range r.declarations {
		declarations += shrunkGo(b)
	}
	for _, b := range r.statements {
		statements += "{" + shrunkGo(b)
	}
	statements += strings.Repeat("}\n", len(r.statements))
	source := fmt.Appendf(nil, fragmentsProgram, libraryImports(), declarations, statements)
	source, err := imports.Process(filepath.Join(checkout, "examples", "main.go"), source, nil)
	if err != nil {
		return err
	}
	builder := newReader(r.t)
	if err := builder.buildProgram(string(source)); err != nil {
		return err
	}
	_, err = r.output(filepath.Join(builder.folder, "mine"))
	return err
}
