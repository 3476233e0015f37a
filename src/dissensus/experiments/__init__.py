"""Both papers' experiments and our own, as grids of cells that can be saved and spread."""
