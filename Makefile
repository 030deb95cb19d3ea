PYTHON ?= python3
BIN := .venv/bin

.PHONY: deck test lint

deck: .venv/installed-diagrams
	$(BIN)/drillbook build notes

test: .venv/installed-test
	$(BIN)/python -m pytest -n auto

lint: .venv/installed-lint .venv/installed-test .venv/installed-desktop-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
