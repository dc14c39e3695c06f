package shopify

import (
	"context"
	"fmt"
	"maps"
	"runtime"
)

// Decoding and translating an export takes longer than Postgres needs to hand out its lines and stage the result.
// So the groups are converted in bundles on other goroutines, while this one keeps the connection busy.

const (
	bundleBytes = 2 << 20
	// mostConverters is what one connection can feed. With bundleBytes it bounds the memory.
	mostConverters = 4
)

// lineGroup is all the lines of one product or collection.
type lineGroup struct {
	root  string
	lines [][]byte
}

// bundle is some groups and, once done has a value, what was made of them.
type bundle struct {
	harvest
	groups []lineGroup
	bytes  int
	// doubtful lists the gids whose lines could not be trusted.
	doubtful []string
	done     chan error
}

func (l *loader) newBundle() *bundle {
	return &bundle{harvest: newHarvest(l.session), done: make(chan error, 1)}
}

// putGroups hands the entities over in the order of their groups.
func (l *loader) putGroups(ctx context.Context) error {
	if err := l.out.flush(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var converting []*bundle
	next := l.newBundle()
	send := func(mayRemain int) error {
		sent := next
		go func() { sent.done <- l.convert(ctx, sent) }()
		converting, next = append(converting, sent), l.newBundle()
		for len(converting) > mayRemain {
			if err := l.receive(ctx, converting[0]); err != nil {
				return err
			}
			converting[0], converting = nil, converting[1:]
		}
		return nil
	}
	err := l.run.Groups(ctx, func(root string, lines [][]byte) error {
		if l.grouped == 0 || l.grouped%progressEvery+int64(len(lines)) >= progressEvery {
			l.run.Progress(ctx, "reading", l.grouped, l.downloaded)
		}
		l.grouped += int64(len(lines))
		next.groups = append(next.groups, lineGroup{root: root, lines: lines})
		for _, line := range lines {
			next.bytes += len(line)
		}
		if next.bytes < bundleBytes {
			return nil
		}
		return send(min(runtime.GOMAXPROCS(0), mostConverters))
	})
	if err != nil {
		return err
	}
	return send(0)
}

// convert runs on a goroutine of its own, where a panic over one odd record would end the server and not just the job.
func (l *loader) convert(ctx context.Context, b *bundle) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("convert the export from %s on: internal error: %v", b.groups[0].root, cause)
		}
	}()
	for _, each := range b.groups {
		if !l.convertGroup(&b.harvest, each) {
			b.doubtful = append(b.doubtful, each.root)
		}
	}
	return b.translateAll(ctx)
}

// convertGroup reports whether the lines made an entity. If not, a read by id gets
// the truth, or fails for that entity alone and says why.
func (l *loader) convertGroup(out *harvest, group lineGroup) bool {
	prices, err := out.absorb(group.lines)
	if err != nil {
		return false
	}
	if gidType(group.root) == "Collection" {
		whole, err := assembleCollection(group.lines)
		return err == nil && out.collection(whole) == nil
	}
	whole, err := assembleProduct(group.lines)
	if err != nil {
		return false
	}
	whole.prices = prices
	return whole.consistent(l.locations) && l.date(whole) && out.product(whole) == nil
}

func (l *loader) receive(ctx context.Context, b *bundle) error {
	if err := <-b.done; err != nil {
		return err
	}
	for _, entity := range b.changes.Entities {
		delete(l.out.wantedFiles, entity.Key.ID)
	}
	maps.Copy(l.out.wantedFiles, b.wantedFiles)
	maps.Copy(l.out.changes.State, b.changes.State)
	l.doubtful = append(l.doubtful, b.doubtful...)
	return l.out.put(ctx, b.changes.Entities)
}
