package db

import (
	"fmt"
	"io/fs"
	"regexp"
)

var creation = regexp.MustCompile(`(?m)^CREATE (?:UNLOGGED )?(?:TABLE|SEQUENCE) (\w+)`)

// Relations names the tables and sequences that the migrations create. It tells UDL's own from River's and a user's.
func Relations() ([]string, error) {
	paths, err := fs.Glob(Migrations, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, path := range paths {
		text, err := Migrations.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		for _, match := range creation.FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names, nil
}
