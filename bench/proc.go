package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// clockTick is the unit of the times in /proc, which Linux fixes for programs.
const clockTick = 10 * time.Millisecond

type process struct {
	id, parent int
	// cpu includes that of the children that have ended.
	cpu time.Duration
}

func readProcess(id int) (process, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	if err != nil {
		return process{}, err
	}
	// The command's name, in brackets, may hold spaces.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system, childUser, childSystem int64
	p := process{id: id}
	_, err = fmt.Sscan(fields[1]+" "+strings.Join(fields[11:15], " "), &p.parent, &user, &system, &childUser, &childSystem)
	p.cpu = time.Duration(user+system+childUser+childSystem) * clockTick
	return p, err
}

// families returns the given processes and their children.
func families(ids ...int) ([]process, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var found []process
	for _, entry := range entries {
		number, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		p, err := readProcess(number)
		if err != nil {
			continue // it has just ended
		}
		for _, id := range ids {
			if p.id == id || p.parent == id {
				found = append(found, p)
			}
		}
	}
	return found, nil
}

func cpuTime(ids ...int) (total time.Duration, err error) {
	members, err := families(ids...)
	for _, member := range members {
		total += member.cpu
	}
	return total, err
}

// peakMemory returns the sum of the highest resident sizes of a process and its children, in bytes.
func peakMemory(id int) (total int64, err error) {
	members, err := families(id)
	for _, member := range members {
		peak, err := readKilobytes(fmt.Sprintf("/proc/%d/status", member.id), "VmHWM")
		if err != nil {
			return 0, err
		}
		total += peak
	}
	return total, err
}

// readKilobytes returns a line such as "VmHWM: 12 kB" in bytes.
func readKilobytes(path, name string) (int64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	kilobytes, err := strconv.ParseInt(strings.TrimSuffix(valueOf(text, name), " kB"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("read %s in %s: %w", name, path, err)
	}
	return kilobytes << 10, nil
}

func valueOf(text []byte, name string) string {
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
