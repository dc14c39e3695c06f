package demo

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// welcome tells the user what is running and what to try. It is one write, so that a script never sees half of it.
func welcome(out io.Writer, st *stage, f *folder, summaries string, took time.Duration) {
	var text strings.Builder
	fmt.Fprintf(&text, "\nThe demo is ready, after %s.\n%s\n", took.Round(100*time.Millisecond), summaries)
	line := func(label, value string) { fmt.Fprintf(&text, "  %-12s %s\n", label, value) }
	line("Console", st.url+"/#token="+st.cfg.AdminToken.Reveal())
	line("GraphQL", st.url+"/graphql")
	line("Explorer", st.url+"/graphiql")
	line("Change feed", st.url+"/_sync?limit=5")
	line("WebSocket", "ws"+strings.TrimPrefix(st.url, "http")+"/ws")
	line("SQL", "udl psql --config "+shellWord(f.configPath()))
	line("Admin token", st.cfg.AdminToken.Reveal())
	for _, target := range st.cfg.Remote.Webhooks.Trigger {
		line("Webhook", st.options.Webhook)
		line("Signed with", target.Secret.Reveal())
	}

	authorization := ""
	if token := st.cfg.ReadToken.Reveal(); token != "" {
		line("Read token", token)
		authorization = " -H 'Authorization: Bearer " + token + "'"
	}
	fmt.Fprintf(&text, "\nTry this:\n\n  curl -s %s/graphql%s -H 'Content-Type: application/json' \\\n    -d '{\"query\":%q}'\n\n",
		st.url, authorization, st.query)
	if !st.options.Still {
		text.WriteString("The simulated shop changes a price or some stock every few seconds; --still turns that off.\n")
	}
	text.WriteString("Ctrl-C stops the demo.\n")
	fmt.Fprint(out, text.String())
}

func shellWord(word string) string {
	if !strings.ContainsAny(word, " \t\"'$&;()*?!#~<>|\\`") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
