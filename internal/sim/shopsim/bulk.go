package shopsim

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
	"github.com/udl-go/udl/internal/sim/shopsim/search"
)

const bulkSlots = 5

// The statuses of an export.
const (
	ExportCreated   = "CREATED"
	ExportRunning   = "RUNNING"
	ExportCanceling = "CANCELING"
	ExportCanceled  = "CANCELED"
	ExportCompleted = "COMPLETED"
	ExportFailed    = "FAILED"
)

// Export is a bulk operation.
type Export struct {
	ID    ID
	Query string
	// Root is the query's top-level field, such as "products".
	Root              string
	Status, ErrorCode string
	// Foreign marks one that StartForeignExports began.
	Foreign                bool
	Lines, Roots           int
	Bytes                  int64
	CreatedAt, CompletedAt time.Time
}

// GID returns the global id.
func (e Export) GID() string { return gid("BulkOperation", e.ID) }

// Active reports whether the export still takes up a slot.
func (e Export) Active() bool {
	return e.Status == ExportCreated || e.Status == ExportRunning || e.Status == ExportCanceling
}

type operation struct {
	Export
	cancel    context.CancelFunc
	signature string
	// path is empty when there is no file, or no longer one.
	path  string
	fault ExportFault
}

func (o *operation) rowID() ID { return o.ID }

// Typename implements executor.Typed.
func (*operation) Typename() string { return "BulkOperation" }

type bulkState struct {
	operations table[*operation]
	directory  string
	order      LineOrder
	rootLimit  int
	faults     []*ExportFault
	// hold is closed to let held exports finish. It is nil when none are held.
	hold      chan struct{}
	downloads []Download
}

func bulkResolvers() resolvers {
	return resolvers{
		"Mutation.bulkOperationRunQuery": stateful((*Shop).runBulkQuery),
		"Mutation.bulkOperationCancel":   stateful((*Shop).cancelBulkOperation),
		"QueryRoot.bulkOperation":        byID("BulkOperation"),
		"QueryRoot.bulkOperations":       stateful((*Shop).findOperations),

		"BulkOperation.id":              from((*operation).GID),
		"BulkOperation.type":            constant("QUERY"),
		"BulkOperation.objectCount":     from(func(o *operation) string { return strconv.Itoa(o.Lines) }),
		"BulkOperation.rootObjectCount": from(func(o *operation) string { return strconv.Itoa(o.Roots) }),
		"BulkOperation.url":             downloadURL(ExportCompleted),
		"BulkOperation.partialDataUrl":  downloadURL(ExportFailed),
		"BulkOperation.fileSize": from(func(o *operation) any {
			if o.Status != ExportCompleted || o.Lines == 0 {
				return nil
			}
			return strconv.FormatInt(o.Bytes, 10)
		}),
	}
}

func downloadURL(status string) executor.Resolver {
	return with(func(v *view, o *operation, _ args) any {
		if o.Status != status || o.Lines == 0 {
			return nil
		}
		return v.shop.url + "/exports/" + o.ID.String() + "?Signature=" + o.signature
	})
}

func (s *Shop) findOperations(a args) any {
	v := &view{}
	describe := func(o *operation) sortable { return sortable{createdAt: o.CreatedAt} }
	fields := commonFields(v, describe)
	fields["status"] = search.Text(func(o *operation) string { return o.Status })
	fields["operation_type"] = search.Text(func(*operation) string { return "query" })
	return sorted(v, a, matching(v, a, s.bulk.operations, fields), describe)
}

// userErrors is the payload of a mutation that was refused.
func userErrors(code string, field any, messages ...string) record {
	return record{"userErrors": mapped(messages, func(message string) record {
		return record{"code": code, "field": field, "message": message}
	})}
}

func success(key string, value any) record { return record{key: value, "userErrors": []record{}} }

func (s *Shop) runBulkQuery(a args) any {
	query := a.String("query")
	plan, invalid := s.admin.Prepare(query, "", nil)
	if invalid != nil {
		return userErrors("INVALID", []string{"query"}, "Invalid bulk query: "+invalid.Message)
	}
	if problems := plan.ExportProblems(); len(problems) > 0 {
		return userErrors("INVALID", []string{"query"}, problems...)
	}
	if active := filter(s.bulk.operations, (*operation).Active); len(active) >= bulkSlots {
		return userErrors("OPERATION_IN_PROGRESS", nil, fmt.Sprintf(
			"A bulk query operation for this app and shop is already in progress: %s.",
			strings.Join(mapped(active, (*operation).GID), ", ")))
	}
	started, err := s.startExport(query, plan, a.Bool("groupObjects"))
	if err != nil {
		return executor.Errorf("INTERNAL_SERVER_ERROR", "The simulator cannot start an export: %v", err)
	}
	created := *started
	created.Status = ExportCreated
	return success("bulkOperation", &created)
}

func (s *Shop) cancelBulkOperation(a args) any {
	_, id := ParseGID(a.String("id"))
	target := s.bulk.operations.get(id)
	if target == nil {
		return userErrors("", []string{"id"}, "Bulk operation does not exist")
	}
	if !target.Active() {
		refused := userErrors("", nil, "A bulk operation cannot be canceled when it is "+strings.ToLower(target.Status))
		refused["bulkOperation"] = target
		return refused
	}
	target.Status = ExportCanceling
	canceling := *target
	target.cancel()
	return success("bulkOperation", &canceling)
}

// Exports returns every bulk operation so far, oldest first.
func (s *Shop) Exports() []Export {
	s.mu.Lock()
	defer s.mu.Unlock()
	return mapped(s.bulk.operations, func(o *operation) Export { return o.Export })
}

// HoldExports keeps exports that start from now on RUNNING until
// ReleaseExports. Each still holds the catalogue as it was at its start.
func (s *Shop) HoldExports() {
	s.locked(func() {
		if s.bulk.hold == nil {
			s.bulk.hold = make(chan struct{})
		}
	})
}

// ReleaseExports lets held exports finish, and holds no more.
func (s *Shop) ReleaseExports() {
	s.locked(func() {
		if s.bulk.hold != nil {
			close(s.bulk.hold)
			s.bulk.hold = nil
		}
	})
}

// CancelExports cancels every running export but the foreign ones, as another
// process of the same app could. It returns how many there were.
func (s *Shop) CancelExports() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	running := filter(s.bulk.operations, func(o *operation) bool { return o.Status == ExportRunning && !o.Foreign })
	for _, o := range running {
		o.Status = ExportCanceling
		o.cancel()
	}
	return len(running)
}

// StartForeignExports takes up slots as another process of the same app would,
// until FinishForeignExports.
func (s *Shop) StartForeignExports(count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range count {
		foreign := s.addOperation("{ orders { edges { node { id } } } }", "orders")
		foreign.Foreign = true
		foreign.cancel = func() { s.finish(foreign, ExportCanceled, "") }
	}
}

// FinishForeignExports completes the foreign exports that are still running.
func (s *Shop) FinishForeignExports() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range s.bulk.operations {
		if o.Foreign && o.Active() {
			s.finish(o, ExportCompleted, "")
		}
	}
}

func (s *Shop) addOperation(query, rootField string) *operation {
	added := &operation{Export: Export{
		ID: s.nextID(), Query: query, Root: rootField, Status: ExportRunning, CreatedAt: s.timestamp(),
	}}
	s.bulk.operations.set(added.ID, added)
	return added
}

func (s *Shop) finish(o *operation, status, errorCode string) {
	o.Status, o.ErrorCode = status, errorCode
	if status == ExportCompleted {
		o.CompletedAt = s.timestamp()
	}
	if !o.fault.NoWebhook {
		s.emit("bulk_operations/finish", func() record { return exportPayload(o.Export) })
	}
}
