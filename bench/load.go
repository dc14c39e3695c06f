package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// eachOnce is the duration of a run that asks for every handle one time.
const eachOnce time.Duration = 0

// sample is one run of the load tool.
type sample struct {
	requests int
	bytes    int64
	elapsed  time.Duration
	p50, p99 time.Duration
	// cpu is what the server and Postgres spent on the run.
	cpu time.Duration
}

func (s sample) rate() float64 { return float64(s.requests) / s.elapsed.Seconds() }

func (s sample) cpuEach() time.Duration { return s.cpu / time.Duration(s.requests) }

func (s sample) replySize() float64 { return float64(s.bytes) / float64(s.requests) }

// load sends requests with random handles for a duration. A single failed request fails the run.
func (r *rig) load(ctx context.Context, s *server, w work, duration time.Duration) (sample, error) {
	return r.runWrk(ctx, s, w, duration, true)
}

// loadBySize judges the replies by their status and by their mean size against an inspected run.
// Handing large replies to its script takes wrk more time than a fast server takes to send them.
func (r *rig) loadBySize(ctx context.Context, s *server, w work, inspected sample) (sample, error) {
	result, err := r.runWrk(ctx, s, w, r.Duration, false)
	if err != nil {
		return sample{}, err
	}
	if err := sameReplySize(result, inspected); err != nil {
		return sample{}, fmt.Errorf("%s, %s: %w", s.name, w.name, err)
	}
	return result, nil
}

func sameReplySize(run, inspected sample) error {
	const tolerance = 0.01
	if math.Abs(run.replySize()/inspected.replySize()-1) > tolerance {
		return fmt.Errorf("replies averaged %.0f bytes, and %.0f when each was inspected", run.replySize(), inspected.replySize())
	}
	return nil
}

func (r *rig) runWrk(ctx context.Context, s *server, w work, duration time.Duration, inspect bool) (sample, error) {
	if err := writeRequests(r.path("requests"), s, w); err != nil {
		return sample{}, err
	}
	// The script ends the run; this only bounds one that hangs.
	bound := duration + 10*time.Minute
	wrk := exec.CommandContext(ctx, "wrk", "--threads", "1", "--connections", strconv.Itoa(r.Connections),
		"--duration", fmt.Sprintf("%.0fs", bound.Seconds()), "--timeout", "30s", "--script", "bench/load.lua", s.url+"/graphql",
		"--", r.path("requests"), fmt.Sprint(duration.Seconds()), fmt.Sprint(rand.Int32()), strconv.Itoa(r.Connections), strconv.FormatBool(inspect), w.pin)

	before, err := cpuTime(s.pid, r.postmaster)
	if err != nil {
		return sample{}, err
	}
	printed, err := output(wrk)
	if err != nil {
		return sample{}, err
	}
	after, err := cpuTime(s.pid, r.postmaster)
	if err != nil {
		return sample{}, err
	}
	result, err := parseLoad(printed)
	if err != nil {
		return sample{}, fmt.Errorf("%s, %s: %w\nits log ends:\n%s", s.name, w.name, err, s.logTail())
	}
	result.cpu = after - before
	return result, nil
}

// writeRequests shuffles them, so that a pass over all gains nothing from the order on disk.
func writeRequests(path string, s *server, w work) error {
	bodies := slices.Clone(w.bodies)
	for _, handle := range w.handles {
		body, err := w.body(s, handle)
		if err != nil {
			return err
		}
		bodies = append(bodies, body)
	}
	rand.Shuffle(len(bodies), func(i, j int) { bodies[i], bodies[j] = bodies[j], bodies[i] })
	return os.WriteFile(path, append(bytes.Join(bodies, []byte("\n")), '\n'), 0o600)
}

func parseLoad(printed string) (sample, error) {
	_, result, _ := strings.Cut(printed, "\nresult ")
	figures, firstFailure, _ := strings.Cut(result, "\n")
	var s sample
	var failed int
	var seconds float64
	var p50, p99 int64
	if _, err := fmt.Sscan(figures, &s.requests, &s.bytes, &failed, &seconds, &p50, &p99); err != nil {
		return s, fmt.Errorf("wrk gave no result: %s", printed)
	}
	if failed > 0 || seconds == 0 {
		return s, fmt.Errorf("%d requests failed and %d were answered; the first bad reply: %s", failed, s.requests, cmp.Or(firstFailure, "none"))
	}
	s.elapsed = time.Duration(seconds * float64(time.Second))
	s.p50, s.p99 = time.Duration(p50)*time.Microsecond, time.Duration(p99)*time.Microsecond
	return s, nil
}

// warm fills a server's caches with one pass over the handles, which it returns, and lets a JIT compiler settle.
func (r *rig) warm(ctx context.Context, s *server, w work) (sample, error) {
	pass, err := r.load(ctx, s, w, eachOnce)
	if err == nil && pass.elapsed < r.Duration {
		_, err = r.load(ctx, s, w, r.Duration-pass.elapsed)
	}
	return pass, err
}

// alternate gives the runs turns for every round, and returns the median sample of each.
func (r *rig) alternate(runs ...func() (sample, error)) ([]sample, error) {
	samples := make([][]sample, len(runs))
	for range r.Rounds {
		for i, run := range runs {
			taken, err := run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], taken)
		}
	}
	medians := make([]sample, len(runs))
	for i, taken := range samples {
		slices.SortFunc(taken, func(a, b sample) int { return cmp.Compare(a.rate(), b.rate()) })
		medians[i] = taken[len(taken)/2]
	}
	return medians, nil
}

// steady returns a run of the usual length.
func (r *rig) steady(ctx context.Context, s *server, w work) func() (sample, error) {
	return func() (sample, error) { return r.load(ctx, s, w, r.Duration) }
}
