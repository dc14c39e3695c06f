package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/app"
	udlhttp "github.com/udl-go/udl/internal/http"
	"github.com/udl-go/udl/internal/instances"
	"github.com/udl-go/udl/internal/jobs"
)

type statusCommand struct {
	JSON bool `help:"Print what GET /admin/status returns."`
}

func (c statusCommand) Run(ctx context.Context, s *session) error {
	return s.withPool(ctx, "udl status", func(pool *pgxpool.Pool) error {
		status, err := udlhttp.ReadStatus(ctx, pool)
		// This command does not migrate. If the database is new or not yet upgraded, it prints what the existing tables can tell.
		if app.Unmigrated(err) {
			status.Sources, err = append([]jobs.SourceStatus{}, status.Sources...), nil
		}
		if err != nil {
			return err
		}
		if !c.JSON {
			defer printSuperseded(s.stdout, status.Instances, time.Now())
		}
		if !c.JSON && status.Remote.Following {
			printFollower(s.stdout, status.Remote, time.Now())
			return nil
		}
		if !c.JSON {
			return printStatus(s.stdout, status.Sources, time.Now())
		}
		encoder := json.NewEncoder(s.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(status)
	})
}

func printSuperseded(out io.Writer, running []instances.Instance, now time.Time) {
	for _, instance := range running {
		if len(instance.Superseded) > 0 {
			fmt.Fprintf(out, "\nThe server on %s, started %s, is superseded by the one on %s, which differs in %s.\n",
				instance.Host, ago(now, &instance.StartedAt), running[0].Host, strings.Join(instance.Superseded, ", "))
		}
	}
}

func printStatus(out io.Writer, statuses []jobs.SourceStatus, now time.Time) error {
	if len(statuses) == 0 {
		fmt.Fprintln(out, "No source is stored yet. Run `udl serve` or `udl sync`.")
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for i, status := range statuses {
		if i > 0 {
			fmt.Fprintln(table)
		}
		fmt.Fprintf(table, "%s (%s): %s\n", status.Name, status.Type, status.State)
		for _, row := range statusRows(status, now) {
			fmt.Fprintf(table, "  %s\t%s\n", row[0], row[1])
		}
	}
	return table.Flush()
}

func statusRows(status jobs.SourceStatus, now time.Time) [][2]string {
	var rows [][2]string
	add := func(label, format string, args ...any) {
		rows = append(rows, [2]string{label, fmt.Sprintf(format, args...)})
	}

	add("nodes", "%s", app.DescribeNodes(status))
	if status.UnmatchedOverrides > 0 {
		add("unmatched", "%d overrides match nothing", status.UnmatchedOverrides)
	}
	if status.Phase != "" {
		add("progress", "%s, %d of %d", status.Phase, status.ProgressDone, max(status.ProgressTotal, status.ProgressDone))
	}
	if status.LastSyncAt != nil || !status.Ready {
		add("last sync", "%s (full: %s)", ago(now, status.LastSyncAt), ago(now, status.LastFullSyncAt))
	}
	if status.PendingKeys > 0 {
		add("pending", "%d keys, %d failing, the oldest for %.0fs", status.PendingKeys, status.FailingKeys, status.OldestPendingSeconds)
	}
	for _, key := range status.Failing {
		add("failing", "%s %s, %d times: %s", key.Kind, key.Key, key.Failures, key.LastError)
	}
	if status.DriftTotal > 0 {
		add("drift repaired", "%d by the last reconcile, %d in all", status.DriftRepaired, status.DriftTotal)
	}
	if status.LastError != "" {
		add("last error", "%s: %s", ago(now, status.LastErrorAt), status.LastError)
	}
	for _, alert := range status.Alerts {
		add("ALERT", "%s", alert.Message)
	}
	for _, warning := range status.Warnings {
		add("warning", "%s", warning)
	}
	return rows
}

func ago(now time.Time, moment *time.Time) string {
	if moment == nil {
		return "never"
	}
	return max(now.Sub(*moment), 0).Round(time.Second).String() + " ago"
}
