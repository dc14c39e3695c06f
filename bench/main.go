// Command bench measures UDL against two peers, and its sync against a bare COPY.
// docs/performance.md describes the method. Run it from the repository's root.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/udl-go/udl/internal/localpg"
)

type options struct {
	Parts         []string      `default:"${parts}" enum:"${parts},million" help:"What to measure: ${parts}, and million, which is not run unless it is named."`
	Products      int           `default:"10000" help:"Size of the catalogue that the peers get too."`
	Large         int           `default:"100000" help:"Size of the large catalogue; 0 leaves it out."`
	Million       int           `default:"1000000" help:"Size of the catalogue of the part million."`
	Duration      time.Duration `default:"3s" help:"Length of one run."`
	Rounds        int           `default:"3" help:"Runs of each server; the median is reported."`
	Connections   int           `default:"16" help:"Concurrent connections."`
	PeerProcesses int           `default:"${cores}" help:"Node processes of each peer."`
	Dir           string        `type:"path" help:"Keep the databases, configuration and logs in this new folder."`
	Publish       bool          `help:"Write the results into docs/performance.md and its chart."`
}

// Validate is called by kong.
func (o *options) Validate() error {
	// With fewer, some of the 200 collections are empty.
	const fewestProducts = 200
	switch {
	case o.Products < fewestProducts:
		return fmt.Errorf("--products must be at least %d", fewestProducts)
	case o.Large != 0 && o.Large <= o.Products:
		return errors.New("--large must be 0 or more than --products")
	case o.Million < millionRatio*fewestProducts:
		return fmt.Errorf("--million must be at least %d", millionRatio*fewestProducts)
	case o.Duration <= 0 || min(o.Rounds, o.Connections, o.PeerProcesses) < 1:
		return errors.New("--duration, --rounds, --connections and --peer-processes must be positive")
	}
	return nil
}

// part is one measurement, and one section of the report.
type part struct {
	name    string
	measure func(context.Context) (section, error)
}

// parts are in this order because the last three edit the catalogue that the others compare.
func (r *rig) parts() []part {
	return []part{
		{"reads", r.measureReads},
		{"build", r.measureBuild},
		{"sync", r.measureSync},
		{"search", r.measureSearch},
		{"scale", r.measureScale},
		{"million", r.measureMillion},
		{"markets", r.measureMarkets},
		{"churn", r.measureChurn},
		{"mix", r.measureMix},
		{"pins", r.measurePins},
	}
}

func main() {
	if slices.Equal(os.Args[1:], []string{localpg.KeeperCommand}) {
		if err := localpg.Keep(context.Background()); err != nil {
			log.Fatal(err)
		}
		return
	}
	var chosen options
	cli := kong.Parse(&chosen, kong.Name("bench"),
		kong.Description("Needs Linux, wrk and Node 22 or later. See docs/performance.md."),
		kong.Vars{"parts": "reads,build,sync,search,scale,markets,churn,mix,pins", "cores": strconv.Itoa(runtime.NumCPU())})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, chosen)
	stop()
	cli.FatalIfErrorf(err)
}

func run(ctx context.Context, chosen options) (err error) {
	r := &rig{options: chosen, began: time.Now()}
	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.open(ctx); err != nil {
		return err
	}
	// One part's failure should not cost the results of the others.
	for _, p := range r.parts() {
		if !slices.Contains(chosen.Parts, p.name) || ctx.Err() != nil {
			continue
		}
		if failure := r.runPart(ctx, p); failure != nil {
			r.progress("%s failed: %s", p.name, failure)
			err = errors.Join(err, fmt.Errorf("%s: %w", p.name, failure))
		}
	}
	return errors.Join(err, ctx.Err())
}

func (r *rig) runPart(ctx context.Context, p part) error {
	defer r.stopServers()
	result, err := p.measure(ctx)
	if err != nil {
		return err
	}
	result.text += "\n" + r.machine + "\n"
	fmt.Printf("\n## %s\n\n%s\n", p.name, result.text)
	if !r.Publish {
		return nil
	}
	return publish("docs", p.name, result)
}
