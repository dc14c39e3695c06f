package main

import (
	"context"
	"fmt"
	"time"
)

// measurePins times whole builds from a cold start while the shop changes, with and without a pin.
func (r *rig) measurePins(ctx context.Context) (section, error) {
	m, err := r.smallMirror(ctx)
	if err != nil {
		return section{}, err
	}
	r.progress("whole builds with and without a pin, while products change")
	c := newChurn(m)
	build := func(pinned bool) func() (sample, error) {
		return func() (sample, error) {
			defer r.stopServers()
			s, err := r.udl(m, defaultsName, defaultCaches)(ctx)
			if err != nil {
				return sample{}, err
			}
			pages := m.productPage()
			if pinned {
				pages.pin = fmt.Sprint("bench-", time.Now().UnixNano())
			}
			return c.during(ctx, s, func() (sample, error) { return r.load(ctx, s, pages, eachOnce) })
		}
	}
	samples, err := r.alternate(build(false), build(true))
	if err != nil {
		return section{}, err
	}
	figures := newTable("Build", "Whole build", "Pages/s", "p99", "As a multiple of the unpinned one")
	for i, name := range []string{"Without a pin", "Pinned"} {
		s := samples[i]
		figures.add(name, brief(s.elapsed), rate(s.rate()), brief(s.p99), times(s.rate()/samples[0].rate()))
	}
	return section{text: fmt.Sprintf("%s\n%s products; %d connections; the median of %d builds.", figures, grouped(r.Products), r.Connections, r.Rounds)}, nil
}
