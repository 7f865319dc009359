package frame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
)

// The shell scripts run "PROGRAM __complete WORD... PARTIAL", which prints the
// candidates and never runs a command. urfave/cli's own completion would run
// it after "--".
const (
	completeWord = "__complete"
	filesMarker  = ":files" // Asks the shell to offer paths too.
)

const bashCompletion = `_FUNCTION() {
  local word partial=${COMP_WORDS[COMP_CWORD]}
  [[ $partial == = ]] && partial=
  COMPREPLY=()
  while IFS= read -r word; do
    if [[ $word == :files ]]; then
      compopt -o filenames 2>/dev/null
      while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$partial")
    else
      COMPREPLY+=("$word")
    fi
  done < <(PROGRAM __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _FUNCTION PROGRAM
`

const zshCompletion = `#compdef PROGRAM
_FUNCTION() {
  local word
  local -a candidates
  candidates=(${(f)"$(PROGRAM __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  for word in $candidates; do
    if [[ $word == :files ]]; then _files; else compadd -- "$word"; fi
  done
}
if [[ $funcstack[1] == _PROGRAM ]]; then _FUNCTION "$@"; else compdef _FUNCTION PROGRAM; fi
`

const fishCompletion = `function __FUNCTION
  set -l before (commandline -opc)
  set -e before[1]
  set -l partial (commandline -ct)
  for word in (PROGRAM __complete $before "$partial" 2>/dev/null)
    if test "$word" = :files
      __fish_complete_path "$partial"
    else
      printf '%s\n' $word
    end
  end
end
complete -c PROGRAM -f -a '(__FUNCTION)'
`

func shells() []string { return []string{"bash", "zsh", "fish"} }

func completionCommand() Command {
	return Command{
		Name:    "completion",
		Args:    "SHELL",
		Summary: "Print a script that completes commands, flags and model names",
		About:   "SHELL is bash, zsh or fish. Have the shell read the script when it starts.",
		Examples: []string{
			"completion bash >> ~/.bashrc",
			"completion zsh >> ~/.zshrc",
			"completion fish > ~/.config/fish/completions/flipstack.fish",
		},
		Run: func(c *Call) error {
			shell, err := text.Choose("shell", c.Args[0], shells())
			if err != nil {
				return setting.Usage(err)
			}
			script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[shell]
			function := strings.ReplaceAll(c.Program, "-", "_") + "_complete"
			c.Printf("%s", strings.NewReplacer("PROGRAM", c.Program, "FUNCTION", function).Replace(script))
			return nil
		},
	}
}

// complete prints the candidates for the last of words.
func (a *app) complete(words []string) {
	if len(words) == 0 {
		words = []string{""}
	}
	before, partial := words[:len(words)-1], words[len(words)-1]
	// Bash splits "--flag=value" into three words; zsh and fish keep it whole.
	before = slices.DeleteFunc(slices.Clone(before), func(word string) bool { return word == "=" })
	prefix := ""
	if flag, value, joined := strings.Cut(partial, "="); partial == "=" {
		partial = ""
	} else if joined && isFlag(flag) {
		before, partial, prefix = append(before, flag), value, flag+"="
	}
	for _, candidate := range a.candidates(before, partial) {
		if candidate == filesMarker {
			fmt.Fprintln(a.stdout, candidate)
		} else if strings.HasPrefix(candidate, partial) {
			fmt.Fprintln(a.stdout, prefix+candidate)
		}
	}
}

func (a *app) candidates(before []string, partial string) []string {
	if len(before) == 0 {
		return append(a.commandNames(), "--help", "--version")
	}
	command := a.command(before[0])
	if command == nil {
		return nil
	}
	onlyArgs := slices.Contains(before, "--")
	if last := before[len(before)-1]; isFlag(last) && !onlyArgs {
		if flag := command.flag(strings.TrimLeft(last, "-")); flag != nil && !flag.Spec().IsSwitch() {
			return append(a.candidatesOfKind(flag.Spec().Placeholder), flag.Spec().Choices...)
		}
	}
	if !onlyArgs && (strings.HasPrefix(partial, "-") || command.Args == "") {
		return append(setting.Flags(command.Flags), "--help")
	}
	return a.candidatesOfKind(command.argName())
}

func (a *app) candidatesOfKind(placeholder string) []string {
	switch {
	case placeholder == "MODEL":
		return append(slices.Clone(a.Models), filesMarker)
	case strings.Contains(placeholder, "FILE"), placeholder == "DIR", placeholder == "RUN":
		return []string{filesMarker}
	case placeholder == "COMMAND":
		return a.commandNames()
	case placeholder == "SHELL":
		return shells()
	}
	return nil
}
