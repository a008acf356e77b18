PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PYTEST := $(BIN)/pytest -q -n auto --dist loadfile

.PHONY: install demo test test-slow lint benchmark

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: $(INSTALLED)
	$(BIN)/clusterlab demo demo

test: $(INSTALLED)
	$(PYTEST) -m 'not slow'

test-slow: $(INSTALLED)
	$(PYTEST) -m slow

# The assignments share module names, so mypy takes them one at a time.
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy autograder benchmarks/*.py datasets/*.py .ci/*.py nbgrader_config.py
	for name in $$(ls source); do \
		$(BIN)/mypy $$(ls solutions/$$name/*.py source/$$name/*.py | grep -v /test_) || exit 1; \
	done

benchmark: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[benchmark]'
	$(BIN)/python benchmarks/speed.py
