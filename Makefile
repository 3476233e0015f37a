PYTHON ?= python3
BIN := .venv/bin

.PHONY: app demo docs test lint neural

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# PyTorch goes in first and pinned, so that pip takes this release's CPU build where one is on
# offer, and the extra does not pull in a newer one with gigabytes of CUDA.
.venv/installed-neural: .venv/installed-dev
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[neural]"
	touch $@

# The reference's signatures are laid out by ruff.
.venv/installed-docs: .venv/installed-dev
	$(BIN)/pip install --quiet --editable ".[docs]"
	touch $@

neural: .venv/installed-neural

app: .venv/installed
	$(BIN)/dissensus app

demo: .venv/installed
	mkdir -p build/demo
	$(BIN)/dissensus rank examples/jury_rankings.csv --html build/demo/rank.html
	$(BIN)/dissensus compare examples/jury_rankings.csv --html build/demo/compare.html > /dev/null
	$(BIN)/dissensus choose examples/town_budget.pb --html build/demo/choose.html > /dev/null
	$(BIN)/dissensus consult examples/town_centre --html build/demo/consult.html
	$(BIN)/dissensus audit examples/town_centre --model bayes --model mean --html build/demo/audit.html > /dev/null
	$(BIN)/dissensus labels examples/moderation/labels.csv --positive rude --skip unsure --html build/demo/labels.html > /dev/null
	@echo; echo "Open the pages in build/demo with a browser."

docs: .venv/installed-docs
	$(BIN)/zensical build --strict --clean
	@echo; echo "Open build/site/index.html. To search it too, run $(BIN)/zensical serve."

# One thread for each test process: PyTorch's idle threads spin, and starve the other processes.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
