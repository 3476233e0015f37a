"""Validated, immutable inputs: the only things that readers produce."""
