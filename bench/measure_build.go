package main

import (
	"context"
	"fmt"
)

// measureBuild asks a newly started server for each product page once.
func (r *rig) measureBuild(ctx context.Context) (section, error) {
	peers, err := r.peerStarters(ctx)
	if err != nil {
		return section{}, err
	}
	r.progress("whole builds")
	var runs []func() (sample, error)
	for _, start := range append([]starter{r.udl(r.small, defaultsName, defaultCaches)}, peers...) {
		runs = append(runs, func() (sample, error) {
			defer r.stopServers()
			s, err := start(ctx)
			if err != nil {
				return sample{}, err
			}
			return r.load(ctx, s, r.small.productPage(), eachOnce)
		})
	}
	samples, err := r.alternate(runs...)
	if err != nil {
		return section{}, err
	}

	udl := samples[0].rate()
	ratios := []string{"", times(udl / samples[1].rate()), times(udl / samples[2].rate())}
	figures := newTable("Server", "Whole build", "Pages/s", "p50", "p99", "CPU a page", "UDL's speed, as a multiple")
	for i, name := range []string{defaultsName, postGraphileName, inMemoryName} {
		s := samples[i]
		figures.add(name, brief(s.elapsed), rate(s.rate()), brief(s.p50), brief(s.p99), brief(s.cpuEach()), ratios[i])
	}
	return section{text: fmt.Sprintf("%s\n%s products; %d connections; the median of %d builds. %s",
		figures, grouped(r.Products), r.Connections, r.Rounds, r.peers.description)}, nil
}
