package modernbot

import (
	"cmp"
	"slices"
)

// A level is one ply of the search: the moves from the nodes of the level above.
type level struct {
	turn
	above *level
	// expanded counts the nodes above whose moves have been scored.
	expanded int
	// pool has the candidates that wait to become nodes.
	pool  []candidate
	nodes []node
	// clearing has the candidates that clear rows, if the search follows combos.
	clearing []candidate
	// best has the best candidate for each first move, or none.
	best []candidate
	// edge is the least among the best moves of the expanded nodes. A first move
	// that fell out of the beam is taken to be worth that.
	edge candidate
	// salt makes the level's hashes its own.
	salt uint64
}

func (l *level) reset(t turn, above *level, salt uint64) {
	*l = level{
		turn: t, above: above, salt: salt,
		pool: l.pool[:0], nodes: l.nodes[:0], clearing: l.clearing[:0], best: l.best[:0],
	}
}

func (l *level) reached() bool { return l.edge != 0 }

// unanimous reports whether the level has nodes, and all have the same first move.
func (l *level) unanimous() bool {
	for i := range l.nodes {
		if l.nodes[i].first != l.nodes[0].first {
			return false
		}
	}
	return len(l.nodes) > 0
}

// trim cuts the pool to its best n candidates, and returns the worst of those.
func (l *level) trim(n int) candidate {
	selectBest(l.pool, n)
	l.pool = l.pool[:n]
	return l.pool[n-1]
}

// shortlist moves the pool's best n candidates to its front, best first, and returns them.
func (l *level) shortlist(n int) []candidate {
	n = min(n, len(l.pool))
	selectBest(l.pool, n)
	slices.Sort(l.pool[:n])
	slices.Reverse(l.pool[:n])
	return l.pool[:n]
}

// takeLongestCombos returns up to n clearing candidates, by combo and then by score, and forgets the rest.
func (l *level) takeLongestCombos(n int) []candidate {
	list := l.clearing
	l.clearing = list[:0]
	combo := func(c candidate) uint8 { return l.above.nodes[c.parent()].combo }
	slices.SortFunc(list, func(a, b candidate) int { return cmp.Or(cmp.Compare(combo(b), combo(a)), cmp.Compare(b, a)) })
	return list[:min(n, len(list))]
}

// discard removes the pool's first n candidates.
func (l *level) discard(n int) {
	rest := len(l.pool) - n
	copy(l.pool[:n], l.pool[max(n, rest):])
	l.pool = l.pool[:rest]
}

// selectBest puts the nth greatest of distinct candidates in its place, with the
// greater ones before it.
func selectBest(list []candidate, n int) {
	for len(list) > 1 && n > 0 {
		last := len(list) - 1
		a, b, c := 0, last/2, last
		if list[a] > list[b] {
			a, b = b, a
		}
		if list[b] > list[c] {
			if b = c; list[a] > list[b] {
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
			list, n = list[greater+1:], n-greater-1
		}
	}
}

// A seenTable remembers nodes by their hashes. A new node takes the place of an
// old one, so a duplicate is now and then missed, which costs only time.
type seenTable struct {
	entries []seenEntry
	search  uint32
}

type seenEntry struct {
	hash   uint64
	reward int32
	search uint32
}

// reset forgets all nodes, and sets the size to a power of two.
func (t *seenTable) reset(size int) {
	if t.search++; size > cap(t.entries) || t.search == 0 {
		t.entries, t.search = make([]seenEntry, size), 1
	}
	t.entries = t.entries[:size]
}

// improves records a node, and reports whether it is new or came by a better line.
func (t *seenTable) improves(hash uint64, reward int32) bool {
	entry := &t.entries[hash&uint64(len(t.entries)-1)]
	if entry.search == t.search && entry.hash == hash && entry.reward >= reward {
		return false
	}
	*entry = seenEntry{hash, reward, t.search}
	return true
}
