package chaos_test

import (
	"math/rand/v2"
	"time"
)

// plan says how many faults of each kind a run has.
type plan struct {
	kills, doubleKills, followerKills, serverFreezes int
	cleanRestarts, crashes, freezes                  int
	cuts, clockJumps, fullDisks                      int
	mergeKills, mergeFreezes, mergeSilences          int
	// faultsPerSpoiling spaces the upstreams' errors, since servers that are always backing off have no work to lose.
	faultsPerSpoiling int
	// The calm before a fault lasts up to usualCalm, and one in twenty up to longestCalm.
	usualCalm, longestCalm time.Duration
}

func chosenPlan() plan {
	if !*long {
		return plan{
			kills: 3, mergeKills: 1, doubleKills: 1, followerKills: 1, cleanRestarts: 1, crashes: 1, cuts: 2,
			faultsPerSpoiling: 1, usualCalm: time.Second, longestCalm: time.Second,
		}
	}
	onePer := func(count int) int { return max(1, *kills/count) }
	p := plan{
		doubleKills: onePer(20), followerKills: onePer(25), serverFreezes: onePer(200), freezes: onePer(300), cuts: onePer(40),
		cleanRestarts: *restarts / 3, crashes: *restarts - *restarts/3, clockJumps: onePer(300), fullDisks: *fullDisks,
		mergeKills: onePer(250), mergeFreezes: onePer(500), mergeSilences: onePer(500),
		faultsPerSpoiling: 4, usualCalm: 300 * time.Millisecond, longestCalm: 3 * time.Second,
	}
	p.kills = *kills - 2*p.doubleKills - p.mergeKills
	return p
}

func (p plan) calm(random *rand.Rand) time.Duration {
	limit := p.usualCalm
	if random.IntN(20) == 0 {
		limit = p.longestCalm
	}
	return time.Duration(random.Int64N(int64(limit)))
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
	add(p.serverFreezes, (*world).freezeServer)
	add(p.cleanRestarts, (*world).restartPostgres)
	add(p.crashes, (*world).crashPostgres)
	add(p.freezes, (*world).freezePostgres)
	add(p.cuts, (*world).cutConnections)
	add(p.clockJumps, (*world).jumpClock)
	add(p.fullDisks, (*world).fillDisk)
	add(p.mergeKills, (*world).killInMidMerge)
	add(p.mergeFreezes, (*world).freezeInMidMerge)
	add(p.mergeSilences, (*world).silenceInMidMerge)
	return faults
}
