// Package manual has only tests. They run the guides in docs/guides, and check the links of every Markdown page.
// docs/development.md says how to write a guide that they can run.
package manual
