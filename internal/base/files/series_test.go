package files

import (
	"errors"
	"io"
	"testing"
)

// claimGames claims game-N.txt, whose files hold the names of their authors.
func claimGames(s *Set) (*Series, error) {
	return s.OutputSeries("out", ".", "game-1.txt", func(file io.Reader) Author {
		content, _ := io.ReadAll(file)
		return map[string]Author{"earlier": EarlierRun, "this": ThisRun}[string(content)]
	})
}

func TestASeriesReplacesOnlyAnEarlierRun(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"game-001.txt": "earlier", "game-2.txt": "this", "game-3.txt": "this", "game-4.txt": "earlier",
		"game-best.txt": "earlier", ".game-#.txt.flipstack-lock": "", ".tmp-game-5.txt123": "draft",
	} {
		put(t, name, content)
	}
	series, err := claimGames(newSet(t, true))
	must(t, err)
	wantFiles(t, "game-001.txt=earlier", "game-2.txt=this", "game-3.txt=this", "game-4.txt=earlier",
		"game-best.txt=earlier")
	put(t, "game-4.txt", "theirs")
	must(t, series.WriteFile("game-3.txt", []byte("new")))
	if series.WriteFile("game-4.txt", []byte("new")) == nil {
		t.Error("no error, though the name was taken meanwhile")
	}
	wantFiles(t, "game-2.txt=this", "game-3.txt=new", "game-4-2.txt=new", "game-4.txt=theirs", "game-best.txt=earlier")
}

func TestASeriesAndItsFilesHaveOneWriter(t *testing.T) {
	t.Chdir(t.TempDir())
	single := newSet(t, true)
	must(t, single.CheckOutput("out", "game-07.txt", true))
	refused := newSet(t, true)
	if _, err := claimGames(refused); !errors.Is(err, errBusy) {
		t.Errorf("a series around a claimed file gave %v", err)
	}
	single.Close()
	refused.Close()

	_, err := claimGames(newSet(t, true))
	must(t, err)
	if _, err := claimGames(newSet(t, true)); !errors.Is(err, errBusy) {
		t.Errorf("a second series gave %v", err)
	}
	if err := newSet(t, true).CheckOutput("out", "game-07.txt", true); !errors.Is(err, errSeriesBusy) {
		t.Errorf("a file of a claimed series gave %v", err)
	}
	put(t, "game.txt", "")
	if path, err := newSet(t, true).OutputOrFree("game.txt"); !errors.Is(err, errSeriesBusy) {
		t.Errorf("a free name in a claimed series gave %q, %v", path, err)
	}
	must(t, newSet(t, true).CheckOutput("out", "other-07.txt", true))
}
