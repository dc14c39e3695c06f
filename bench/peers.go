package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/jackc/pgx/v5"
)

const (
	peersDir         = "bench/peers"
	postGraphileName = "PostGraphile"
	inMemoryName     = "graphql-js in memory"
)

// peerSetup is what the peers need in order to start.
type peerSetup struct {
	env []string
	// description is a sentence on their versions.
	description string
}

// starter starts a server and waits until it is ready.
type starter func(context.Context) (*server, error)

// peerStarters returns PostGraphile's and then the in-memory server's.
func (r *rig) peerStarters(ctx context.Context) ([]starter, error) {
	if r.peers == nil {
		setup, err := r.preparePeers(ctx)
		if err != nil {
			return nil, err
		}
		r.peers = setup
	}
	return []starter{r.peer(postGraphileName, "postgraphile.js"), r.peer(inMemoryName, "memory.js")}, nil
}

func (r *rig) peer(name, script string) starter {
	return func(ctx context.Context) (*server, error) {
		s, port, err := newServer(ctx, name)
		if err != nil {
			return nil, err
		}
		s.relational = name == postGraphileName
		env := append([]string{"PORT=" + port}, r.peers.env...)
		if err := r.launch(ctx, s, env, "node", filepath.Join(peersDir, script)); err != nil {
			return nil, err
		}
		_, err = s.awaitLog("ready\n")
		return s, err
	}
}

func (r *rig) preparePeers(ctx context.Context) (*peerSetup, error) {
	versions, err := r.installPeers(ctx)
	if err != nil {
		return nil, err
	}
	m, err := r.smallMirror(ctx)
	if err != nil {
		return nil, err
	}
	r.progress("loading the peers")
	data := catalogueOf(m.shop)
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(r.path("catalogue.json"), encoded, 0o600); err != nil {
		return nil, err
	}
	databaseURL, err := r.createDatabase(ctx, "postgraphile")
	if err != nil {
		return nil, err
	}
	if err := loadTables(ctx, databaseURL, data); err != nil {
		return nil, fmt.Errorf("load PostGraphile's tables: %w", err)
	}
	return &peerSetup{
		env: []string{
			"NODE_ENV=production", "GRAPHILE_ENV=production", "PROCESSES=" + strconv.Itoa(r.PeerProcesses),
			"CATALOGUE=" + r.path("catalogue.json"), "DATABASE_URL=" + databaseURL,
		},
		description: fmt.Sprintf("%s; processes for each peer: %d.", versions, r.PeerProcesses),
	}, settle(ctx, databaseURL)
}

func (r *rig) installPeers(ctx context.Context) (versions string, err error) {
	r.progress("installing the peers")
	// Unlike `npm ci`, this leaves an installation that matches the lock file as it is.
	install := exec.CommandContext(ctx, "npm", "install", "--no-save", "--engine-strict", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund")
	install.Dir = peersDir
	if _, err := output(install); err != nil {
		return "", fmt.Errorf("the peers need npm, and Node 22 or later, on PATH: %w", err)
	}
	const script = `"PostGraphile " + require("./package.json").dependencies.postgraphile +
		" and graphql-js " + require("graphql17").version + " on Node " + process.versions.node`
	describe := exec.CommandContext(ctx, "node", "--print", script)
	describe.Dir = peersDir
	return output(describe)
}

func loadTables(ctx context.Context, databaseURL string, data catalogue) error {
	schema, err := os.ReadFile(filepath.Join(peersDir, "postgraphile.sql"))
	if err != nil {
		return err
	}
	if err := execute(ctx, databaseURL, string(schema)); err != nil {
		return err
	}
	rows := rowsOf(data)
	return withConnection(ctx, databaseURL, func(conn *pgx.Conn) error {
		for _, table := range []string{"products", "variants", "images", "collections", "memberships"} {
			described, err := conn.Prepare(ctx, "", "TABLE "+table)
			if err != nil {
				return err
			}
			var columns []string
			for _, field := range described.Fields {
				columns = append(columns, field.Name)
			}
			if _, err := conn.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromRows(rows[table])); err != nil {
				return fmt.Errorf("%s: %w", table, err)
			}
		}
		return nil
	})
}

// rowsOf returns each table's rows, with the values in the order of its columns.
func rowsOf(data catalogue) map[string][][]any {
	rows := make(map[string][][]any)
	add := func(table string, values ...any) { rows[table] = append(rows[table], values) }
	for id, p := range data.Products {
		add("products", id, p.Handle, p.Title, p.DescriptionHTML, p.Vendor, p.ProductType, p.Tags, p.AvailableForSale,
			p.PriceRange.MinVariantPrice.Amount, currency, p.Images[0].URL, p.Images[0].AltText)
		for position, v := range p.Variants {
			add("variants", id, position, v.Title, v.SKU, v.AvailableForSale, v.Price.Amount, currency)
		}
		for position, i := range p.Images {
			add("images", id, position, i.URL, i.AltText, i.Width, i.Height)
		}
	}
	for id, c := range data.Collections {
		add("collections", id, c.Handle, c.Title, c.DescriptionHTML)
		for position, member := range c.Products {
			add("memberships", id, position, member)
		}
	}
	return rows
}
