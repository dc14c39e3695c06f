package main

import (
	"context"
	"errors"
	"fmt"
)

// scaleCase is a setting of the caches under which both sizes are measured.
type scaleCase struct {
	name, caches string
}

func (r *rig) measureScale(ctx context.Context) (section, error) {
	if r.Large == 0 {
		return section{}, errors.New("it needs a large catalogue; set --large, or leave it out of --parts")
	}
	mirrors, err := r.mirrors(ctx)
	if err != nil {
		return section{}, err
	}
	small, large := grouped(r.Products), grouped(r.Large)
	figures := newTable("Caches", "Pages/s at "+small, "Pages/s at "+large, "Slower by", "p99 at "+large, "Peak memory at "+large)
	for _, c := range []scaleCase{
		{name: "Defaults", caches: defaultCaches},
		{name: "`responses_mb: 0`", caches: noResponses},
		{name: "`nodes_mb: 64`", caches: "{nodes_mb: 64}"},
	} {
		r.progress("both sizes with cache: %s", c.caches)
		samples, peak, err := r.compareSizes(ctx, mirrors, c)
		if err != nil {
			return section{}, err
		}
		figures.add(c.name, rate(samples[0].rate()), rate(samples[1].rate()), times(samples[0].rate()/samples[1].rate()), brief(samples[1].p99), megabytes(peak))
	}
	return section{text: fmt.Sprintf("%s\n%s", figures, r.loadSettings())}, nil
}

// compareSizes also returns the peak memory of the server on the last mirror.
func (r *rig) compareSizes(ctx context.Context, mirrors []*mirror, c scaleCase) (samples []sample, peak int64, err error) {
	defer r.stopServers()
	var runs []func() (sample, error)
	var s *server
	for _, m := range mirrors {
		if s, err = r.udl(m, "UDL with cache: "+c.caches, c.caches)(ctx); err != nil {
			return nil, 0, err
		}
		if _, err := r.warm(ctx, s, m.productPage()); err != nil {
			return nil, 0, err
		}
		runs = append(runs, r.steady(ctx, s, m.productPage()))
	}
	if samples, err = r.alternate(runs...); err != nil {
		return nil, 0, err
	}
	if err := mirrors[len(mirrors)-1].checkSamples(ctx, s); err != nil {
		return nil, 0, err
	}
	peak, err = peakMemory(s.pid)
	return samples, peak, err
}
