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
	long      = flag.Bool("long", false, "make the long run, which also judges how quick the refusals are")
	seed      = flag.Uint64("seed", 1, "picks the faults and the edits")
	kills     = flag.Int("kills", 1000, "kills of a server in the long run, in proportion to which it has the other faults")
	restarts  = flag.Int("restarts", 100, "restarts of Postgres in the long run")
	fullDisks = flag.Int("full-disks", 4, "times that the long run fills Postgres's disk, which needs root")
)

// stream gives each actor its own numbers, so that what it does is the same however the actors interleave.
func stream(actor uint64) *rand.Rand { return rand.New(rand.NewPCG(*seed, actor)) }

func TestNothingIsLostUnderFaults(t *testing.T) {
	t.Parallel()
	plan, random := chosenPlan(), stream(0)
	faults := plan.faults()
	random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	w := newWorld(t, plan)
	started := time.Now()
	defer w.tally.print(t, started)
	readers := w.startFeedReaders()
	stopTraffic := w.startTraffic()

	for done, strike := range faults {
		if done%plan.faultsPerSpoiling == 0 {
			w.spoilSurroundings(random)
		}
		time.Sleep(plan.calm(random))
		victim := w.anyServer(random)
		w.sendWitnessedEdits(victim)
		strike(w, victim)
		w.requireRunning()
		if (done+1)%50 == 0 {
			t.Logf("%d of %d faults after %s", done+1, len(faults), time.Since(started).Round(time.Second))
		}
	}
	stopTraffic()
	w.heal()

	w.requireAcknowledgedWrites()
	w.requireAcknowledgedWebhooks()
	w.requireMirrorEqualsNeighbours()
	w.sellEverythingAtHome()
	w.reconcile()
	w.requireMirrorEqualsShops()
	w.requireCopiesEqualMirror(readers)
	w.requireEveryContextServed()
	w.requireSearchEqualsRebuild()
	w.requireEveryChangeAnnounced()
	w.requireEveryChangeInHistory()
	w.requireNothingHiddenShown()
	w.requireRunning()
}
