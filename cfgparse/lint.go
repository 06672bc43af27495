package cfgparse

import "github.com/runhpc/runhpc/internal/diag"

// Lint gives warnings about what is valid but unlikely to be meant.
func (c *Config) Lint() diag.List { return c.inReadingOrder(c.macros.advice) }
