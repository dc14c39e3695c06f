package catalog

import "time"

// SetPatience shortens the time for which an import waits.
func (c *Catalog) SetPatience(patience time.Duration) { c.patience = patience }
