// Package chaos_test runs the built binary through seeded faults, and checks that nothing is lost.
// docs/reliability.md describes the run.
package chaos_test

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"
)

var (
	long = flag.Bool("long", false, "make the long run, which also judges how quick the refusals are")
	seed = flag.Uint64("seed", 1, "picks the faults and the edits")
)

// plan says how many faults of each kind a run has.
type plan struct {
	kills, doubleKills, followerKills       int
	cleanRestarts, crashes, freezes         int
	cuts, clockJumps                        int
	mergeKills, mergeFreezes, mergeSilences int
	longestCalm                             time.Duration
}

func chosenPlan() plan {
	if *long {
		return plan{
			kills: 80, doubleKills: 10, followerKills: 15, cleanRestarts: 5, crashes: 7, freezes: 3, cuts: 15,
			clockJumps: 2, mergeKills: 4, mergeFreezes: 2, mergeSilences: 2, longestCalm: 2500 * time.Millisecond,
		}
	}
	return plan{kills: 3, mergeKills: 1, doubleKills: 1, followerKills: 1, cleanRestarts: 1, crashes: 1, cuts: 2, longestCalm: time.Second}
}

func (p plan) faults() []fault {
	var faults []fault
	add := func(count int, each fault) {
		for range count {
			faults = append(faults, each)
		}
	}
	add(p.kills, (*world).killServer)
	add(p.doubleKills, (*world).killBothServers)
	add(p.followerKills, (*world).killFollower)
	add(p.cleanRestarts, (*world).restartPostgres)
	add(p.crashes, (*world).crashPostgres)
	add(p.freezes, (*world).freezePostgres)
	add(p.cuts, (*world).cutConnections)
	add(p.clockJumps, (*world).jumpClock)
	add(p.mergeKills, (*world).killInMidMerge)
	add(p.mergeFreezes, (*world).freezeInMidMerge)
	add(p.mergeSilences, (*world).silenceInMidMerge)
	return faults
}

// stream gives each actor its own numbers, so that what it does is the same however the actors interleave.
func stream(actor uint64) *rand.Rand { return rand.New(rand.NewPCG(*seed, actor)) }

func TestNothingIsLostUnderFaults(t *testing.T) {
	t.Parallel()
	plan, random := chosenPlan(), stream(0)
	faults := plan.faults()
	random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	w := newWorld(t, plan)
	defer w.tally.print(t, time.Now())
	readers := w.startFeedReaders()
	stopTraffic := w.startTraffic()

	for _, strike := range faults {
		w.spoilSurroundings(random)
		time.Sleep(time.Duration(random.Int64N(int64(plan.longestCalm))))
		victim := w.servers[random.IntN(len(w.servers))]
		w.sendWitnessedEdits(victim)
		strike(w, victim)
		w.requireRunning()
	}
	stopTraffic()
	w.heal()

	w.requireAcknowledgedWrites()
	w.requireAcknowledgedWebhooks()
	w.requireMirrorEqualsNeighbours()
	w.reconcile()
	w.requireMirrorEqualsShops()
	w.requireCopiesEqualMirror(readers)
	w.requireEveryChangeAnnounced()
	w.requireNothingHiddenShown()
	w.requireRunning()
}
