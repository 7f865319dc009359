package fumen

import (
	"encoding/json"
	"image"
	"net/url"
	"os/exec"
	"strings"
	"testing"
)

// sample was made by npm's tetris-fumen.
const (
	sample     = "v115@HhhlHeglCeR4i0whglA8AeG8JeAgH"
	sampleRows = "LL......../L...SSJJJI/L#.#######"
)

func TestAFumenReadsTheSameHoweverItIsPasted(t *testing.T) {
	for _, source := range []string{
		sample,
		" " + sample + "\r\n",
		"m" + sample[1:],
		sample[:20] + "?" + sample[20:],
		sample[:20] + "\n" + sample[20:],
		"https://fumen.zui.jp/?" + sample,
		"<https://harddrop.com/fumen/?" + sample + "#english.js>",
		"https://knewjade.github.io/fumen-for-mobile/#?d=" + url.QueryEscape(sample[:20]+"?"+sample[20:]) + "&lng=en",
		"[an opener](https://fumen.zui.jp/?" + sample + ")",
		"https://fumen.zui.jp/?" + sample + ".",
		"Try https://fumen.zui.jp/?" + sample + ", it is 50% faster!",
		"What about " + sample + "? Thanks",
		"See " + sample + " for the rest",
		"`" + sample + "`", "[url=https://fumen.zui.jp/?" + sample + "]here[/url]", "**" + sample + "**", "「" + sample + "」。",
		"# a note\n" + sample + "\n\n# another\n",
		sample + "\nv115@vhAAgH\n",
	} {
		if page, pages, err := Read(source, 1); page.Field.String() != sampleRows || pages != 1 || err != nil {
			t.Errorf("%q: got %s of %d pages, %v", source, page.Field.String(), pages, err)
		}
	}
}

func TestErrorsSayWhatIsWrong(t *testing.T) {
	for source, want := range map[string]string{
		"v115@":                  "page 1 of the fumen is damaged: it is cut short",
		sample[:len(sample)-1]:   "page 1 of the fumen is damaged: it is cut short",
		sample + "vh":            "page 2 of the fumen is damaged: it is cut short",
		sample[:12] + ". Try it": `page 1 of the fumen is damaged: it is cut short by the character "."`,
		"v115@vhBAgH and more":   "page 2 of the fumen is damaged",
		"v115@vhé":               `the character "é"`,
		"v115@AAvhAAgH":          "a cell that is no colour",
		"v115@vhABAA":            "its piece is outside the field",
		"v110@7eAA4G":            "version 110",
		"##......../##########":  "starts with v115@",
	} {
		if _, _, err := Read(source, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
	if _, _, err := Read(sample, 2); err == nil || !strings.Contains(err.Error(), "has 1 page, so there is no page 2") {
		t.Error(err)
	}
}

func TestPagesAreThoseOfTetrisFumen(t *testing.T) {
	if exec.Command("node", "-e", `require("tetris-fumen")`).Run() != nil {
		t.Skip("needs node, with npm's tetris-fumen in NODE_PATH")
	}
	var samples []struct {
		Fumen   string
		Fields  []string
		Quizzes []string
	}
	out, err := exec.Command("node", "testdata/encode.js").CombinedOutput()
	if err != nil || json.Unmarshal(out, &samples) != nil || len(samples) == 0 {
		t.Fatalf("%v: %.1000s", err, out)
	}
	for _, s := range samples {
		for i, want := range s.Fields {
			page, pages, err := Read(s.Fumen, i+1)
			field := page.Field
			if got := page.Quiz.Hold + ":" + page.Quiz.Queue; got != s.Quizzes[i] {
				t.Fatalf("%s, page %d: the quiz is %s, want %s", s.Fumen, i+1, got, s.Quizzes[i])
			}
			if want = strings.NewReplacer("_", ".", "X", "#").Replace(want); field.String() != want || pages != len(s.Fields) || err != nil {
				t.Fatalf("%s, page %d of %d: got %s, %v; want %s", s.Fumen, i+1, pages, field.String(), err, want)
			}
		}
	}
}

func TestAQuizEndsWithItsHeldPieceAndThenGivesWayToTheNext(t *testing.T) {
	quiz := quizOf("#Q=[I] (T) s ; #Q=[]()OZ")
	for _, step := range [][2]string{{"L", "I:TS"}, {"I", "T:S"}, {"S", ":T"}, {"T", ":OZ"}, {"Z", ":O"}, {"O", ":"}} {
		if quiz = quiz.after(step[0]); quiz.Hold+":"+quiz.Queue != step[1] {
			t.Fatalf("after %s the quiz is %+v, want %s", step[0], quiz, step[1])
		}
	}
}

// What is read is written again, before and after a piece, and must read the same.
func FuzzRead(f *testing.F) {
	f.Add(sample, 1)
	f.Add("v115@vhCRQYFAooMDEPBAAAUmBKpB", 3)
	f.Fuzz(func(t *testing.T, source string, page int) {
		read, _, err := Read(source, page)
		field := read.Field
		if err != nil {
			return
		}
		var out strings.Builder
		w := NewWriter(&out)
		if err := w.Page(field, 'O', []image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}); err != nil || w.Close(field) != nil {
			t.Fatal(err)
		}
		for page := 1; page <= 2; page++ {
			if again, pages, err := Read(out.String(), page); again.Field != field || pages != 2 || err != nil {
				t.Fatalf("page %d of %s is %s, %v", page, &out, again.Field.String(), err)
			}
		}
	})
}
