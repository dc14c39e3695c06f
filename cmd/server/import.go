package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
)

type importCommand struct {
	Source   string `arg:"" help:"A source of type catalog."`
	Kind     string `arg:"" help:"products, categories, variants or attributes."`
	File     string `arg:"" help:"CSV, TSV, xlsx, a JSON array or JSON Lines; - reads standard input."`
	DryRun   bool   `help:"Print what would change, and write nothing."`
	Complete bool   `help:"Also remove what the source has and the file lacks."`
	Sheet    string `placeholder:"NAME" help:"The sheet of a workbook that has several tables."`
	JSON     bool   `help:"Print what POST /import returns."`
}

func (c importCommand) Run(ctx context.Context, s *session) error {
	kind, err := message.ParseKind(c.Kind)
	if err != nil {
		return err
	}
	file := os.Stdin
	if c.File != "-" {
		if file, err = os.Open(c.File); err != nil {
			return err
		}
		defer file.Close()
	}
	body := bufio.NewReader(file)
	return s.withApp(ctx, func(instance *app.App) error {
		result, err := instance.Import(ctx, catalog.File{
			Source: c.Source, Kind: kind, Body: body, Table: isTable(c.File, body), Sheet: c.Sheet, DryRun: c.DryRun, Complete: c.Complete,
			Progress: func(phase string, done, total int64) {
				// Before any row is done, only a terminal is shown progress. A short import in a script then prints no progress lines.
				if done > 0 || s.stderr.Terminal() {
					s.stderr.Update(c.Source, phase, done, total)
				}
			},
		})
		s.stderr.Done()
		switch {
		case err != nil && result.Applied+result.Ignored+result.Stale+result.Rejections() == 0:
			return err
		case err == nil && result.Rejections() > 0:
			err = errors.New("some were rejected; correct them and import the file again")
		}
		return errors.Join(err, c.print(s.stdout, result))
	})
}

// isTable reports whether a file is a sheet, by its extension. For a pipe or an unknown
// extension, any text that does not start like JSON is a sheet.
func isTable(name string, body *bufio.Reader) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv", ".tsv", ".xlsx":
		return true
	case ".json", ".jsonl", ".ndjson":
		return false
	}
	// A failure to read shows again when the import reads.
	start, _ := body.Peek(512)
	const marksAndSpace = "\xef\xbb\xbf\xff\xfe\x00 \t\r\n"
	first := bytes.IndexFunc(start, func(r rune) bool { return !strings.ContainsRune(marksAndSpace, r) })
	return first >= 0 && start[first] != '[' && start[first] != '{'
}

func (c importCommand) print(out io.Writer, result catalog.Result) error {
	if c.JSON {
		return json.NewEncoder(out).Encode(result)
	}
	for _, change := range result.Changes {
		view := ""
		if change.StoreView != "" {
			view = " in " + change.StoreView
		}
		fmt.Fprintf(out, "%s %q%s: %s: %s -> %s\n", change.Kind, change.ID, view, change.Field, shorten(change.From), shorten(change.To))
	}
	if result.MoreChanges > 0 {
		fmt.Fprintf(out, "and %d more changes\n", result.MoreChanges)
	}
	for _, rejection := range result.Rejected {
		place := fmt.Sprint("index ", rejection.Index)
		if rejection.Row > 0 {
			place = fmt.Sprint("row ", rejection.Row)
		}
		fmt.Fprintf(out, "%s, id %q: %s\n", place, rejection.ID, rejection.Reason)
	}
	for _, note := range result.Notes() {
		fmt.Fprintln(out, "Note: "+note+".")
	}
	summary := fmt.Sprintf("%d applied, %d ignored, %d rejected", result.Applied, result.Ignored, result.Rejections())
	if c.Complete {
		summary += fmt.Sprintf(", %d removed", result.Removed)
	}
	if c.DryRun {
		summary = "Dry run, nothing was written: " + summary
	}
	_, err := fmt.Fprintln(out, summary+".")
	return err
}

// shorten fits a value on its line. The JSON form has it whole.
func shorten(value json.RawMessage) string {
	const most = 80
	text := cmp.Or(strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(value)), "none")
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
