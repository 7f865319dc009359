package cputime

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// OfGroups is true if a [Group] can measure.
const OfGroups = true

// A Group measures a process group, so that a program behind a launcher script,
// or with workers of its own, is charged for all of them.
type Group struct {
	Leader int

	members []int
	counted time.Time
	// ended is the time of the members' ended children, as of the last count.
	ended time.Duration
	// sum is the last reading of the members. It falls when an orphan ends, but used never falls.
	sum, used time.Duration
}

// Looking for members reads all of /proc, which is too slow for every reading.
const recountEvery = time.Second

// Used returns the group's CPU time so far. A thread that is running on another
// core is counted only up to the last scheduler tick, 1 to 10 ms ago.
func (g *Group) Used() time.Duration {
	sum, complete := g.read()
	if !complete || time.Since(g.counted) > recountEvery {
		g.Recount()
		sum, _ = g.read()
	}
	g.used += max(sum-g.sum, 0)
	g.sum = sum
	return g.used
}

// read is not complete if a member has gone, and so passed its time to its parent.
func (g *Group) read() (sum time.Duration, complete bool) {
	sum, complete = g.ended, true
	for _, pid := range g.members {
		own := clock(processClock(pid))
		sum += own
		complete = complete && own > 0
	}
	return sum, complete
}

// Runnable reports whether a thread of the group is running, or waiting for a core or a disk.
func (g *Group) Runnable() bool {
	for _, pid := range g.members {
		tasks := "/proc/" + strconv.Itoa(pid) + "/task/"
		for _, tid := range numbersIn(tasks) {
			if fields := stat(tasks + strconv.Itoa(tid)); len(fields) > 0 && bytes.ContainsAny(fields[0], "RD") {
				return true
			}
		}
	}
	return false
}

// ReachesOut reports whether the group may have handed its work to a process that it can't
// measure: it holds a socket or a named pipe, another process reads one of its pipes as
// standard input, or none of its pipes can be seen.
func (g *Group) ReachesOut() bool {
	pipes := map[string]bool{}
	for _, pid := range g.members {
		files := "/proc/" + strconv.Itoa(pid) + "/fd/"
		for _, fd := range numbersIn(files) {
			name, _ := os.Readlink(files + strconv.Itoa(fd))
			if strings.HasPrefix(name, "pipe:") {
				pipes[name] = true
			} else if file, err := os.Stat(files + strconv.Itoa(fd)); err == nil && file.Mode()&channels != 0 {
				return true
			}
		}
	}
	return len(pipes) == 0 || slices.ContainsFunc(numbersIn("/proc"), func(pid int) bool {
		input, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/fd/0")
		if !pipes[input] {
			return false
		}
		group, err := unix.Getpgid(pid)
		return err == nil && group != g.Leader
	})
}

const channels = os.ModeSocket | os.ModeNamedPipe

// Recount looks for the group's members now.
func (g *Group) Recount() {
	g.members = append(g.members[:0], g.Leader)
	g.counted = time.Now()
	for _, pid := range numbersIn("/proc") {
		if group, err := unix.Getpgid(pid); err == nil && group == g.Leader && pid != g.Leader {
			g.members = append(g.members, pid)
		}
	}
	g.ended = 0
	for _, pid := range g.members {
		g.ended += endedChildren(pid)
	}
}

// processClock is clock_getcpuclockid(3).
func processClock(pid int) int32 {
	const scheduled = 2
	return int32(^pid<<3 | scheduled)
}

// endedChildren returns the CPU time of the children that a process has waited for.
func endedChildren(pid int) (total time.Duration) {
	const cutime, cstime, tick = 13, 14, time.Second / 100
	if fields := stat("/proc/" + strconv.Itoa(pid)); len(fields) > cstime {
		for _, field := range fields[cutime : cstime+1] {
			ticks, _ := strconv.Atoi(string(field))
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

// stat returns the fields of proc_pid_stat(5) from the state on, or none for a task that has gone.
func stat(dir string) [][]byte {
	// Package os would add five system calls to these three.
	fd, err := unix.Open(dir+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	line := make([]byte, 320)
	n, _ := unix.Read(fd, line)
	line = line[:max(n, 0)]
	return bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
}

func numbersIn(path string) (numbers []int) {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if n, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
