PYTHON ?= python3
BIN := .venv/bin

.PHONY: deck test test-installed small-model lint bench pictures

deck: .venv/installed-diagrams
	$(BIN)/drillbook build notes

test: .venv/installed-test
	$(BIN)/python -m pytest -n auto --dist worksteal

test-installed: .venv/installed-test .venv/installed-install-test
	.ci/install-wheel
	$(BIN)/python -m pytest -n auto tests/installed

small-model: .venv/llama/small.gguf

# For tests/asking/test_llama_server.py. It needs micromamba.
.venv/llama/small.gguf: tests/asking/make_gguf.py | .venv/installed-model-test
	test -x .venv/llama/bin/llama-server || \
		micromamba create --quiet --yes --prefix .venv/llama --channel conda-forge 'llama.cpp=*=cpu*'
	$(BIN)/python tests/asking/make_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct $@

lint: .venv/installed-lint .venv/installed-test .venv/installed-desktop-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-diagrams .venv/peer/bin/ankc
	$(BIN)/python -m benchmarks.run --peer .venv/peer/bin/ankc

pictures: .venv/installed-test .venv/installed-desktop-test
	$(BIN)/python -m docs.make_pictures

.venv/peer/bin/ankc: | $(BIN)/python
	$(PYTHON) -m venv .venv/peer
	.venv/peer/bin/python -m pip install --quiet ankcompiler==0.6.0

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
