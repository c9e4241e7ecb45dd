PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Another installation may stand in, so that a long run is safe from edits to this folder.
ARPM_BENCH ?= $(BIN)/arpm-bench
REFERENCE := results/reference
PAPERS = $(shell $(BIN)/python -m scripts.papers)
REFERENCES ?= table2 arpm-readings arpm-in-h arpm-boolean beyond arpm-ideas r2 grid/r2svm-random $(PAPERS)
EXTRAS ?= dev

.PHONY: install run test lint check bench reference docs

install: $(VENV)/installed

run: install
	@$(ARPM_BENCH) run configs/table2.yaml

test: $(VENV)/installed-$(EXTRAS)
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/installed-$(EXTRAS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Against the published tables and the reference results.
check: install
	$(ARPM_BENCH) check table2 --against $(REFERENCE)/table2 --junit results/junit-table2.xml
	$(ARPM_BENCH) check grid/r2svm --against $(REFERENCE)/r2 --junit results/junit-r2svm.xml --skip-unavailable
	$(ARPM_BENCH) check r2 --against $(REFERENCE)/r2 --junit results/junit-r2.xml --out results/r2-four-sets \
		--dataset iris --dataset wine4 --dataset heart --dataset liver
	$(BIN)/python -m scripts.check_papers $(ARPM_BENCH)

bench: install
	$(BIN)/python -m benchmarks $(PARTS)

# The only writer of results/reference/. `datasets fetch` makes a missing data set an error.
reference: install
	$(ARPM_BENCH) datasets fetch australian bank crashes fourclass indian splice svmguide2 svmguide4
	for name in $(REFERENCES); do \
		$(ARPM_BENCH) run $$name --all-readings --out $(REFERENCE)/$$(echo $$name | tr / -) || exit; \
	done
	$(BIN)/python -m scripts.leaderboards
	$(BIN)/python -m scripts.side_studies $(REFERENCE)/side-studies.json
	$(MAKE) docs

# The generated parts of the manual, and the JSON Schema.
docs: install
	$(BIN)/python -m scripts.write_docs

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@$(BIN)/python -m compileall -q arpm_bench
	@touch $@

$(VENV)/installed-$(EXTRAS): pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[$(EXTRAS)]"
	@$(BIN)/python -m compileall -q arpm_bench
	@touch $@ $(VENV)/installed
