package cli

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// One move of this search takes minutes, so a command that waited for it would time the test out.
func TestAnInterruptEndsAHugeSearch(t *testing.T) {
	const huge = " evolved-wide --depth 7 --beam 10000"
	saved := filepath.Join(t.TempDir(), "game.replay")
	for _, line := range []string{
		"suggest" + huge + " --piece T --next SZIO",
		"eval" + huge + " --preview 4",
		"record" + huge + " --preview 4 --out " + saved,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(300*time.Millisecond, cancel)
		if code, _, stderr := runLine(ctx, line); code != 130 {
			t.Errorf("%s: exit %d, %s", line, code, stderr)
		}
	}
	if code, stdout, stderr := runLine(t.Context(), "inspect "+saved); code != 0 || !strings.Contains(stdout, "quit") {
		t.Errorf("the interrupted recording: exit %d, %s%s", code, stdout, stderr)
	}
}
