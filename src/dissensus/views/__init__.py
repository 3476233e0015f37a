"""Results in, text out: terminal, JSON, CSV, pages and figures."""
