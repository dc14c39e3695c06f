// Package upgrade has only tests. They start today's server on databases that the first release wrote,
// and require the answers that the release gave. docs/development.md says how to change one on purpose.
package upgrade
