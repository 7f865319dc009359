package modernbot

import (
	"cmp"
	"slices"
)

// A level is one ply of the search: the moves from the nodes of its parent level.
type level struct {
	turn
	parent *level
	// expanded counts the parent's nodes whose moves have been scored.
	expanded int
	// candidates are scored moves that may yet enter the beam, and nodes is the beam.
	candidates []candidate
	nodes      []node
	// clearing has the candidates that clear rows, if the search follows combos.
	clearing []candidate
	// best has the best candidate for each root move, or zero.
	best []candidate
	// cutoff is the worst of the expanded nodes' best moves. It stands in for the
	// value of a root move whose lines have all fallen out of the beam.
	cutoff candidate
	// salt keeps the level's hashes apart from other levels' in the shared transposition table.
	salt uint64
}

func (l *level) reset(t turn, parent *level, salt uint64) {
	*l = level{
		turn: t, parent: parent, salt: salt,
		candidates: l.candidates[:0], nodes: l.nodes[:0], clearing: l.clearing[:0], best: l.best[:0],
	}
}

// reached reports whether any line has a move in the level.
func (l *level) reached() bool { return l.cutoff != 0 }

// hasOneRootMove reports whether the level has nodes, and all come from the same root move.
func (l *level) hasOneRootMove() bool {
	for i := range l.nodes {
		if l.nodes[i].rootMove != l.nodes[0].rootMove {
			return false
		}
	}
	return len(l.nodes) > 0
}

// trim keeps the best n candidates, and returns the worst candidate kept.
func (l *level) trim(n int) candidate {
	selectBest(l.candidates, n)
	l.candidates = l.candidates[:n]
	return l.candidates[n-1]
}

// sortBest moves the best n candidates to the front, best first, and returns them.
func (l *level) sortBest(n int) []candidate {
	n = min(n, len(l.candidates))
	selectBest(l.candidates, n)
	slices.Sort(l.candidates[:n])
	slices.Reverse(l.candidates[:n])
	return l.candidates[:n]
}

// takeLongestCombos returns up to n clearing candidates, by combo and then by score, and forgets the rest.
func (l *level) takeLongestCombos(n int) []candidate {
	list := l.clearing
	l.clearing = list[:0]
	combo := func(c candidate) int { return l.parent.nodes[c.parent()].counters.combo() }
	slices.SortFunc(list, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(combo(b), combo(a)), cmp.Compare(b, a))
	})
	return list[:min(n, len(list))]
}

// discard removes the first n candidates, and fills their places from the end.
func (l *level) discard(n int) {
	rest := len(l.candidates) - n
	copy(l.candidates[:n], l.candidates[max(n, rest):])
	l.candidates = l.candidates[:rest]
}

// selectBest moves the n greatest of distinct candidates to the front, with the nth greatest last (quickselect).
func selectBest(list []candidate, n int) {
	for len(list) > 1 && n > 0 {
		last := len(list) - 1
		// The pivot is the median of three.
		a, b, c := 0, last/2, last
		if list[a] > list[b] {
			a, b = b, a
		}
		if list[b] > list[c] {
			b = c
			if list[a] > list[b] {
				b = a
			}
		}
		list[b], list[last] = list[last], list[b]
		// Swapping every element costs less than a branch that can't be predicted.
		pivot, greater := list[last], 0
		for i, c := range list[:last] {
			list[i], list[greater] = list[greater], c
			greater += oneIf(c > pivot)
		}
		list[last], list[greater] = list[greater], pivot
		if n <= greater {
			list = list[:greater]
		} else {
			list = list[greater+1:]
			n -= greater + 1
		}
	}
}

// A transpositionTable remembers nodes by their hashes. A new entry always replaces
// the old entry, so a transposition is now and then missed, which costs only time.
type transpositionTable struct {
	entries []transposition
	// generation numbers the search. Entries of earlier generations count as empty.
	generation uint32
}

type transposition struct {
	hash       uint64
	reward     int32
	generation uint32
}

// reset forgets all nodes, and sets the size to a power of two.
func (t *transpositionTable) reset(size int) {
	t.generation++
	if size > cap(t.entries) || t.generation == 0 {
		t.entries, t.generation = make([]transposition, size), 1
	}
	t.entries = t.entries[:size]
}

// improves records a node, and reports whether it is new or came by a better line.
func (t *transpositionTable) improves(hash uint64, reward int32) bool {
	entry := &t.entries[hash&uint64(len(t.entries)-1)]
	if entry.generation == t.generation && entry.hash == hash && entry.reward >= reward {
		return false
	}
	*entry = transposition{hash, reward, t.generation}
	return true
}
