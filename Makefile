PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/.ready
OLDEST := .venv-oldest

# The course's matrices are small, and extra BLAS threads only stall when other programs are busy.
export OPENBLAS_NUM_THREADS ?= 1
# Some images set this, and then each of the tests' many kernels compiles its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book serve lab quick oldest test lint clean

book: $(READY)
	$(BIN)/coursekit runtime
	$(BIN)/jupyter-book build . --warningiserror --keep-going

serve: book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

lab: $(READY)
	$(BIN)/jupyter lab chapters/index.ipynb

quick: $(READY)
	$(BIN)/pytest tests -q -n auto --dist worksteal -m "not slow"

# Each >= of pyproject.toml becomes ==, so a bound that cannot even be installed fails too.
# A file stays with one worker, so that its slow fixtures are made once.
oldest: $(READY)
	$(BIN)/uv venv -q --clear --python 3.11 $(OLDEST)
	grep -oE '[[:alnum:]_-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/' > $(OLDEST)/bounds.txt
	$(BIN)/uv pip install -q --python $(OLDEST) -c $(OLDEST)/bounds.txt -e ".[dev]"
	$(OLDEST)/bin/pytest tests -q -n auto --dist loadfile -m "oldest or not (slow or any_version)"

# A file stays with one worker, since a notebook's cells must run in order. The files keep the
# order that conftest.py gives them.
test: $(READY)
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder --durations 15

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m tools.scripts check

clean:
	rm -rf _build

define CHECK_PYTHON
import sys
if not (3, 11) <= sys.version_info[:2] <= (3, 15):
    sys.exit(
        "The versions in requirements.txt are for Python 3.11 to 3.15, and this is %d.%d.\n"
        "Delete .venv if it is there, and name another Python, as in: make PYTHON=python3.13"
        % sys.version_info[:2]
    )
endef

$(READY): export CHECK_PYTHON := $(CHECK_PYTHON)
$(READY): requirements.txt pyproject.toml
	@$(if $(wildcard $(BIN)/pip),$(BIN)/python,$(PYTHON)) -c "$$CHECK_PYTHON"
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@
