// Package instances settles whose configuration is stored when several servers share a database.
//
// Each server keeps a row alive. The newest one stores its settings, as a deploy needs, and the others are
// superseded. When it has gone, as after a rollback, the newest of those left stores its own again.
package instances

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
)

// Lease is how long a server that was killed still counts as running.
const Lease = 30 * time.Second

// Instance is a running server.
type Instance struct {
	ID        string    `json:"id"`
	Host      string    `json:"host"`
	StartedAt time.Time `json:"startedAt"`
	// Superseded names the config keys in which the newest server differs from this one.
	Superseded []string        `json:"superseded"`
	Settings   config.Settings `json:"-"`

	displaced bool
}

// Running lists the servers that have been seen within the lease, the newest first.
func Running(ctx context.Context, db dbgen.DBTX) ([]Instance, error) { return list(ctx, db, false) }

func list(ctx context.Context, db dbgen.DBTX, overdueToo bool) ([]Instance, error) {
	rows, err := dbgen.New(db).Instances(ctx, Lease.Seconds())
	if err != nil {
		return nil, fmt.Errorf("list the running servers: %w", err)
	}
	listed := []Instance{}
	for _, row := range rows {
		if !row.Live && !overdueToo {
			continue
		}
		instance := Instance{ID: row.ID, Host: row.Host, StartedAt: row.StartedAt, Superseded: []string{}, displaced: row.Displaced}
		if err := json.Unmarshal(row.Settings, &instance.Settings); err != nil {
			return nil, fmt.Errorf("decode the settings of server %s: %w", row.ID, err)
		}
		if len(listed) > 0 {
			newest := listed[0].Settings
			instance.Superseded = append(instance.Superseded, slices.Concat(instance.Settings.Unlike(newest), newest.Unlike(instance.Settings))...)
			slices.Sort(instance.Superseded)
			instance.Superseded = slices.Compact(instance.Superseded)
		}
		listed = append(listed, instance)
	}
	return listed, nil
}

// Store runs write, which stores the settings, and tells the servers with other settings that theirs are no longer stored. It tells them before
// the write, in case that is cut short, and again afterwards, in case one of them stored its own settings meanwhile.
func Store(ctx context.Context, db dbgen.DBTX, settings config.Settings, write func(context.Context) error) error {
	encoded, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	displace := func(ctx context.Context) error { return dbgen.New(db).DisplaceInstances(ctx, encoded) }
	for _, step := range []func(context.Context) error{displace, write, displace} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}
