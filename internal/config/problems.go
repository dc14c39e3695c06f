package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

// problems collects everything that is wrong with a file, so that one run reports it all.
// A message never quotes a value that could be a secret.
type problems struct {
	// lines holds the line of each key in the file, by dotted path.
	lines map[string]int
	// given holds the paths that the file gives a value.
	given map[string]bool
	found []problem
}

type problem struct {
	line int
	text string
}

func (p *problems) add(path, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if path != "" {
		text = path + ": " + text
	}
	// A missing key is reported at the block that lacks it.
	for path != "" && p.lines[path] == 0 {
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	p.found = append(p.found, problem{line: p.lines[path], text: text})
}

func (p *problems) err() error {
	slices.SortStableFunc(p.found, func(a, b problem) int { return cmp.Compare(a.line, b.line) })
	var all []error
	for _, found := range p.found {
		if found.line == 0 {
			all = append(all, errors.New(found.text))
			continue
		}
		all = append(all, fmt.Errorf("line %d: %s", found.line, found.text))
	}
	return errors.Join(all...)
}

func (p *problems) written(path string) bool { return p.given[path] }

func (p *problems) required(path, value string) bool {
	if value == "" {
		p.add(path, "is required")
	}
	return value != ""
}

func (p *problems) positive(path string, value int64) {
	if value <= 0 {
		p.add(path, "must be greater than zero")
	}
}

func (p *problems) notNegative(path string, value int64) {
	if value < 0 {
		p.add(path, "must not be negative")
	}
}

func (p *problems) oneOf(path, value string, choices ...string) {
	if !slices.Contains(choices, value) {
		p.add(path, "must be one of %s, not %q", strings.Join(choices, ", "), value)
	}
}

// debounce checks a quiet time against its maximum wait. A default maximum gives way to a longer quiet time.
func (p *problems) debounce(path string, quiet time.Duration, maxWait *time.Duration) {
	p.notNegative(path+".debounce", int64(quiet))
	if !p.written(path + ".max_wait") {
		*maxWait = max(*maxWait, quiet)
	}
	if *maxWait < quiet {
		p.add(path+".max_wait", "must be at least debounce, which is %s", quiet)
	}
}

func (p *problems) httpURL(path, value string) (*url.URL, bool) {
	if !p.required(path, value) {
		return nil, false
	}
	address, err := url.Parse(value)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		p.add(path, "must be a URL that starts with https:// or http://")
		return nil, false
	}
	return address, true
}

// baseURL checks an address to which paths are appended, and returns it without a trailing slash.
func (p *problems) baseURL(path, value string) string {
	address, ok := p.httpURL(path, value)
	if ok && (address.User != nil || address.RawQuery != "" || address.Fragment != "") {
		p.add(path, "must have no user name, password, query or fragment")
	}
	return strings.TrimRight(value, "/")
}
