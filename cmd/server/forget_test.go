package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/progress"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

func TestForgetAsksFirstOnATerminal(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "sources: {notes: {type: push}}")
	feedtest.Put(t, server.DB, "notes:Note::1", `{}`)
	dir := apptest.Install(t, server.DatabaseURL, "").Dir
	var shown apptest.Output
	forget := func(typed string) error {
		s := &session{configPath: filepath.Join(dir, "udl.yaml"), keyboard: strings.NewReader(typed), stdout: &shown, stderr: progress.New(&shown)}
		return forgetCommand{Source: "notes"}.Run(t.Context(), s)
	}

	for _, typed := range []string{"\n", "no\n", ""} {
		require.ErrorContains(t, forget(typed), "nothing was changed")
	}
	assert.Contains(t, shown.String(), "of notes?")
	assert.Contains(t, feedtest.Stored(t, server.DB), "notes:Note::1")

	require.NoError(t, forget("Y\r\n"))
	assert.Empty(t, feedtest.Stored(t, server.DB))
}
