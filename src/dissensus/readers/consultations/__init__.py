"""Polis, Remesh and plain consultations, and the side files that go with them."""
