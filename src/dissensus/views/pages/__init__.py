"""Self-contained pages. Each module turns one result into the blocks of `blocks`."""
