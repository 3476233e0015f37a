"""Findings, inferred votes and audits as sentences, terminal summaries, JSON and CSV."""
