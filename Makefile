PYTHON ?= python3
Q ?= How are the citations in an answer verified?
BIN := .venv/bin
# uv installs several times as fast as pip.
UV := $(shell command -v uv)
INSTALL := $(if $(UV),$(UV) pip install --python $(BIN)/python,$(BIN)/pip install) --quiet

.PHONY: demo test lint docs wheels clients

# Ask this repository a question. With no model set up, the reply is a reading guide.
demo: .venv/installed
	CTXE_EMBEDDINGS=off $(BIN)/ctxe ask --index "$(Q)"

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/radon cc --min D --show-complexity ctxe > .venv/too-complex && ! grep . .venv/too-complex
	CTXE_HOME=$(CURDIR)/.venv/ctxe-home CTXE_EMBEDDINGS=off CTXE_DAEMON=off $(BIN)/ctxe drift --index

# Rewrite the reference pages that are made from the tool table.
docs: .venv/installed-dev
	$(BIN)/python docs/generate.py

# Check that every platform and Python can install ctxe with no compiler.
wheels: | $(BIN)/pip
	$(INSTALL) uv
	$(BIN)/python benchmarks/wheels.py

# Run Claude Code, Codex, Gemini CLI and OpenCode against a scripted model, with no network. It needs Linux and npm.
clients: .venv/installed
	$(BIN)/python benchmarks/clients/run.py $(CLIENTS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/installed
