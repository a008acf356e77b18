VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -q -n auto --dist loadfile

.PHONY: install demo test test-slow lint benchmark

install:
	@.ci/install $(VENV) dev

demo: install
	$(BIN)/clusterlab demo demo

test: install
	$(PYTEST) -m 'not slow'

test-slow: install
	$(PYTEST) -m slow

# The assignments share module names, so mypy takes them one at a time.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy autograder benchmarks/*.py datasets/*.py .ci/*.py nbgrader_config.py
	for name in $$(ls source); do \
		$(BIN)/mypy $$(ls solutions/$$name/*.py source/$$name/*.py | grep -v /test_) || exit 1; \
	done

benchmark:
	@.ci/install $(VENV) benchmark
	$(BIN)/python benchmarks/speed.py
