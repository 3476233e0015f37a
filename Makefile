PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: .venv/installed
	mkdir -p build/demo
	$(BIN)/dissensus rank examples/jury_rankings.csv --html build/demo/rank.html
	$(BIN)/dissensus compare examples/jury_rankings.csv --html build/demo/compare.html > /dev/null
	$(BIN)/dissensus consult examples/town_centre --html build/demo/consult.html
	@echo; echo "Open the pages in build/demo with a browser."

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
