package main

import (
	"context"
	"fmt"
)

// readResult has a sample for each server: UDL without its response cache, UDL, PostGraphile and graphql-js.
type readResult struct {
	work
	samples []sample
}

func (r *rig) measureReads(ctx context.Context) (section, error) {
	peers, err := r.peerStarters(ctx)
	if err != nil {
		return section{}, err
	}
	m := r.small
	servers, err := startAll(ctx, append([]starter{r.udl(m, uncachedName, noResponses), r.udl(m, defaultsName, defaultCaches)}, peers...))
	if err != nil {
		return section{}, err
	}

	var results []readResult
	for _, each := range []work{m.productPage(), m.collectionPage(), allProducts()} {
		samples, err := r.race(ctx, each, servers)
		if err != nil {
			return section{}, err
		}
		results = append(results, readResult{each, samples})
	}
	return r.reportReads(results, servers)
}

func (r *rig) race(ctx context.Context, w work, servers []*server) ([]sample, error) {
	r.progress("%s: comparing answers, warming up, measuring", w.name)
	if err := checkEqual(ctx, w, servers); err != nil {
		return nil, err
	}
	var runs []func() (sample, error)
	for _, s := range servers {
		inspected, err := r.warm(ctx, s, w)
		if err != nil {
			return nil, err
		}
		runs = append(runs, func() (sample, error) { return r.loadBySize(ctx, s, w, inspected) })
	}
	return r.alternate(runs...)
}

func (r *rig) reportReads(results []readResult, servers []*server) (section, error) {
	ratios := newTable("Throughput, as a multiple of the peer's", "Response cache", postGraphileName, inMemoryName)
	figures := newTable("Read", "Server", "Requests/s", "p50", "p99", "CPU a request")
	var groups []barGroup
	for _, result := range results {
		uncached, defaults, postGraphile, inMemory := result.samples[0], result.samples[1], result.samples[2], result.samples[3]
		ratios.add(result.name, "off", times(uncached.rate()/postGraphile.rate()), times(uncached.rate()/inMemory.rate()))
		ratios.add("", "on (default)", times(defaults.rate()/postGraphile.rate()), times(defaults.rate()/inMemory.rate()))

		group, label := barGroup{title: result.name}, result.name
		for i, s := range result.samples {
			figures.add(label, servers[i].name, rate(s.rate()), brief(s.p50), brief(s.p99), brief(s.cpuEach()))
			group.bars = append(group.bars, bar{label: servers[i].name, value: s.rate(), ours: i < 2})
			label = ""
		}
		groups = append(groups, group)
	}

	memory := newTable("Server", "Peak memory over the three reads")
	for _, s := range servers {
		peak, err := peakMemory(s.pid)
		if err != nil {
			return section{}, err
		}
		memory.add(s.name, megabytes(peak))
	}
	title := fmt.Sprintf("Requests a second at %s products", grouped(r.Products))
	return section{
		text:  fmt.Sprintf("%s\n%s\n%s\n%s products; %s %s", ratios, figures, memory, grouped(r.Products), r.loadSettings(), r.peers.description),
		chart: chart(title, groups),
	}, nil
}

func (r *rig) loadSettings() string {
	return fmt.Sprintf("%d connections; the median of %d runs of %s.", r.Connections, r.Rounds, r.Duration)
}
