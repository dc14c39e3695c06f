package executor

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxExportConnections = 5
	// maxExportNesting counts the levels of connections below the first.
	maxExportNesting = 2
)

// ExportProblems lists why Shopify would refuse the plan as a bulk query.
func (p *Plan) ExportProblems() []string {
	if p.Mutation {
		return []string{"Invalid operation type. Only `query` operations are supported."}
	}
	survey := exportSurvey{connections: map[string]bool{}}
	survey.visit(p.roots, exportPosition{})
	roots := p.RootFields()

	var problems []string
	report := func(broken bool, format string, args ...any) {
		if broken {
			problems = append(problems, fmt.Sprintf(format, args...))
		}
	}
	report(len(roots) > 1, "Bulk queries can only contain one top-level field.")
	report(slices.Contains(roots, "node"), "Bulk queries cannot contain a top level `node` field.")
	report(slices.Contains(roots, "nodes"), "Bulk queries cannot contain a top level `nodes` field.")
	report(len(survey.connections) == 0, "Bulk queries must contain at least one connection.")
	report(len(survey.connections) > maxExportConnections,
		"Bulk queries cannot contain more than %d connections.", maxExportConnections)
	report(survey.tooDeep,
		"Bulk queries cannot contain connections with a nesting depth greater than %d.", maxExportNesting)
	report(survey.inList, "Queries that contain a connection field within a list field are not currently supported.")
	report(len(survey.withoutEdges) > 0,
		"All connection fields in a bulk query must select their contents using 'edges' > 'node'. "+
			"Selecting via 'nodes' is not supported. Invalid connection fields: '%s'.", strings.Join(survey.withoutEdges, "', '"))
	report(len(survey.withoutID) > 0,
		"The parent 'node' field for a nested connection must select the 'id' field without an alias. "+
			"Connection fields without 'id': %s.", strings.Join(survey.withoutID, ", "))
	return problems
}

type exportSurvey struct {
	// connections is keyed by path, since an interface repeats one for each of its types.
	connections             map[string]bool
	tooDeep, inList         bool
	withoutEdges, withoutID []string
}

type exportPosition struct {
	path   string
	depth  int
	inList bool
	// anonymousParent names the enclosing connection if its nodes select no id.
	anonymousParent string
}

func (s *exportSurvey) visit(fields []*field, at exportPosition) {
	for _, f := range fields {
		inner := at
		inner.path += "/" + f.key
		if f.connection {
			s.visitConnection(f, inner)
			continue
		}
		inner.inList = at.inList || f.typ.Elem != nil
		for _, selection := range f.selections() {
			s.visit(selection, inner)
		}
	}
}

func (s *exportSurvey) visitConnection(f *field, at exportPosition) {
	s.connections[at.path] = true
	s.tooDeep = s.tooDeep || at.depth > maxExportNesting
	s.inList = s.inList || at.inList
	if at.anonymousParent != "" && !slices.Contains(s.withoutID, at.anonymousParent) {
		s.withoutID = append(s.withoutID, at.anonymousParent)
	}
	node := f.edgeNode()
	if node == nil || f.child("nodes") != nil {
		s.withoutEdges = append(s.withoutEdges, f.name)
		return
	}
	for _, selection := range node.selections() {
		inner := exportPosition{path: at.path, depth: at.depth + 1}
		if idField(selection) == nil {
			inner.anonymousParent = f.name
		}
		s.visit(selection, inner)
	}
}

func (f *field) edgeNode() *field {
	if edges := f.child("edges"); edges != nil {
		return edges.child("node")
	}
	return nil
}

func idField(selection []*field) *field {
	for _, f := range selection {
		if f.name == "id" && f.key == "id" {
			return f
		}
	}
	return nil
}
