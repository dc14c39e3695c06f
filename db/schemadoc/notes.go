package schemadoc

import (
	"io/fs"
	"regexp"
	"strings"
)

var (
	createLine = regexp.MustCompile(`^CREATE (?:OR REPLACE |UNIQUE |UNLOGGED |CONSTRAINT )?` +
		`(TABLE|TYPE|INDEX|TRIGGER|VIEW|FUNCTION|SEQUENCE) (?:CONCURRENTLY )?(?:IF NOT EXISTS )?(\w+)`)
	alterTableLine = regexp.MustCompile(`^ALTER TABLE (\w+)`)
	addColumn      = regexp.MustCompile(`ADD COLUMN (?:IF NOT EXISTS )?(\w+)`)
	columnLine     = regexp.MustCompile(`^\s+([a-z]\w*)\s`)
	triggerTable   = regexp.MustCompile(`\sON (\w+)`)
	viewStatement  = regexp.MustCompile(`(?ms)^CREATE (?:OR REPLACE )?VIEW (\w+)(.*?);$`)
)

// notes holds what only the text of the migrations has. A later migration wins over an earlier one.
type notes struct {
	// comments holds the comment lines that stand directly above a definition.
	comments map[partName][]string
	// views holds each view's statement as it was written, from after the view's name.
	views map[string]string
}

type partName struct{ kind, parent, name string }

func readNotes(migrations fs.FS) (notes, error) {
	n := notes{comments: map[partName][]string{}, views: map[string]string{}}
	paths, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return notes{}, err
	}
	for _, path := range paths {
		text, err := fs.ReadFile(migrations, path)
		if err != nil {
			return notes{}, err
		}
		up, _, _ := strings.Cut(string(text), "-- +goose Down")
		n.addComments(up)
		for _, match := range viewStatement.FindAllStringSubmatch(up, -1) {
			n.views[match[1]] = match[2]
		}
	}
	return n, nil
}

func (n notes) addComments(migration string) {
	var comment []string
	// table is set while the lines belong to a statement that defines columns.
	var table string
	for line := range strings.Lines(migration) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "--") {
			if !strings.HasPrefix(trimmed, "-- +goose") {
				comment = append(comment, trimmed)
			}
			continue
		}
		var defined partName
		if defined, table = definedBy(line, table); defined.name != "" && comment != nil {
			n.comments[defined] = comment
		}
		if strings.HasSuffix(trimmed, ";") {
			table = ""
		}
		comment = nil
	}
}

// definedBy returns the part that a line defines, if any, and the table that the following lines belong to.
func definedBy(line, table string) (partName, string) {
	if match := createLine.FindStringSubmatch(line); match != nil {
		defined := partName{kind: strings.ToLower(match[1]), name: match[2]}
		if on := triggerTable.FindStringSubmatch(line); on != nil && (defined.kind == "trigger" || defined.kind == "index") {
			defined.parent = on[1]
		}
		if defined.kind == "table" || defined.kind == "type" {
			return defined, defined.name
		}
		return defined, ""
	}
	if match := alterTableLine.FindStringSubmatch(line); match != nil {
		table = match[1]
	}
	for _, pattern := range []*regexp.Regexp{addColumn, columnLine} {
		if match := pattern.FindStringSubmatch(line); match != nil && table != "" {
			return partName{"column", table, match[1]}, table
		}
	}
	return partName{}, table
}

// commentOn returns the lines of a part's comment, each indented and ended.
func (n notes) commentOn(part Part, indent string) string {
	var text strings.Builder
	for _, line := range n.comments[partName{part.Kind, part.Parent, part.Name}] {
		text.WriteString(indent + line + "\n")
	}
	return text.String()
}
