package shopsim

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

// LineOrder is how an export arranges parents and children. Every order keeps
// the nodes of each connection in sequence.
type LineOrder int

// The orders of an export's lines.
const (
	// Interleaved writes a run of parents and then their children, mixed.
	Interleaved LineOrder = iota
	// Grouped writes each parent's children directly after it.
	Grouped
	// ChildrenFirst writes the mixed children before their parents.
	ChildrenFirst
)

// familiesPerRun is how many top-level nodes have their lines mixed together.
const familiesPerRun = 64

// ExportFault spoils exports. It applies to those that start after it is added.
type ExportFault struct {
	// Root, if set, picks the exports with that top-level field.
	Root string
	// Times is how many are spoilt. The default is one.
	Times int

	// ErrorCode fails the export, leaving the first half as its partial file.
	ErrorCode string
	// BrokenDownloads is how many downloads lose their connection half way.
	BrokenDownloads int
	// ShortDownloads is how many downloads end cleanly, after a whole line, half way.
	ShortDownloads int
	// NoWebhook loses the bulk_operations/finish webhook.
	NoWebhook bool
}

// FailExports adds a fault.
func (s *Shop) FailExports(fault ExportFault) {
	fault.Times = cmp.Or(fault.Times, 1)
	s.locked(func() { s.bulk.faults = append(s.bulk.faults, &fault) })
}

// SetLineOrder arranges later exports that do not ask for groupObjects.
func (s *Shop) SetLineOrder(order LineOrder) {
	s.locked(func() { s.bulk.order = order })
}

// TimeOutExportsAbove fails later exports of more top-level nodes than that
// with TIMEOUT. Zero lifts the limit.
func (s *Shop) TimeOutExportsAbove(roots int) {
	s.locked(func() { s.bulk.rootLimit = roots })
}

func (b *bulkState) takeFault(rootField string) ExportFault {
	for _, fault := range b.faults {
		if fault.Times != 0 && (fault.Root == "" || fault.Root == rootField) {
			fault.Times--
			return *fault
		}
	}
	return ExportFault{}
}

// exportJob writes one export. It works without the shop's lock.
type exportJob struct {
	plan      *executor.Plan
	view      *view
	file      *os.File
	order     LineOrder
	rootLimit int
	// errorCode is the fault to end in, if any.
	errorCode string
	hold      <-chan struct{}
	progress  func(lines, roots int, bytes int64)
}

func (s *Shop) startExport(query string, plan *executor.Plan, grouped bool) (*operation, error) {
	if err := s.lifetime.Err(); err != nil {
		return nil, fmt.Errorf("the shop is closing: %w", err)
	}
	file, err := s.bulk.createFile()
	if err != nil {
		return nil, err
	}
	started := s.addOperation(query, plan.RootFields()[0])
	started.path, started.signature, started.fault = file.Name(), rand.Text(), s.bulk.takeFault(started.Root)

	contents := s.catalog.snapshot()
	job := &exportJob{
		plan: plan, file: file, order: s.bulk.order, rootLimit: s.bulk.rootLimit, hold: s.bulk.hold,
		view:      &view{catalog: contents, index: contents, shop: s, exporting: true, scopes: s.access.scopes},
		errorCode: started.fault.ErrorCode,
		progress: func(lines, roots int, bytes int64) {
			s.locked(func() { started.Lines, started.Roots, started.Bytes = lines, roots, bytes })
		},
	}
	if grouped {
		job.order = Grouped
	}
	ctx, cancel := context.WithCancel(s.lifetime)
	started.cancel = cancel
	s.workers.Go(func() {
		defer cancel()
		errorCode := job.run(ctx)
		s.locked(func() {
			switch {
			case ctx.Err() != nil:
				s.finish(started, ExportCanceled, "")
			case errorCode != "":
				s.finish(started, ExportFailed, errorCode)
			default:
				s.finish(started, ExportCompleted, "")
			}
		})
	})
	return started, nil
}

// run returns the export's error code, or "" if it succeeded.
func (j *exportJob) run(ctx context.Context) string {
	if j.errorCode != "" {
		j.rootLimit = max(1, j.countRoots()/2)
	}
	out := bufio.NewWriterSize(j.file, 1<<18)
	errorCode := j.write(ctx, out)
	if err := errors.Join(out.Flush(), j.file.Close()); err != nil {
		errorCode = "INTERNAL_SERVER_ERROR"
	}
	if j.hold != nil {
		select {
		case <-j.hold:
		case <-ctx.Done():
		}
	}
	return cmp.Or(j.errorCode, errorCode)
}

func (j *exportJob) countRoots() int {
	count := 0
	for _, problem := range j.plan.Export(j.view) {
		if problem == nil {
			count++
		}
	}
	return count
}

func (j *exportJob) write(ctx context.Context, out *bufio.Writer) (errorCode string) {
	var run []executor.Family
	var lines, roots int
	var bytes int64
	flush := func() {
		for _, line := range j.order.arrange(run) {
			written, _ := out.Write(line) // The writer keeps its first error for Flush.
			lines, bytes = lines+1, bytes+int64(written)
		}
		run = run[:0]
		j.progress(lines, roots, bytes)
	}
	defer flush()

	for family, problem := range j.plan.Export(j.view) {
		switch {
		case problem != nil && problem.Extensions["code"] == "ACCESS_DENIED":
			return "ACCESS_DENIED"
		case problem != nil || ctx.Err() != nil:
			return "INTERNAL_SERVER_ERROR"
		case j.rootLimit > 0 && roots == j.rootLimit:
			return "TIMEOUT"
		}
		roots++
		if run = append(run, family); len(run) == familiesPerRun {
			flush()
		}
	}
	return ""
}

func (o LineOrder) arrange(families []executor.Family) [][]byte {
	var parents, children [][]byte
	if o == Grouped {
		for _, family := range families {
			parents = append(parents, family...)
		}
		return parents
	}
	longest := 0
	for _, family := range families {
		parents, longest = append(parents, family[0]), max(longest, len(family))
	}
	for line := 1; line < longest; line++ {
		for _, family := range families {
			if line < len(family) {
				children = append(children, family[line])
			}
		}
	}
	if o == ChildrenFirst {
		return append(children, parents...)
	}
	return append(parents, children...)
}
