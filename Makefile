PYTHON ?= python3
CORPUS ?= ../shared/corpus
MODELS ?= hogtrack/models
BIN = .venv/bin
FOOTAGE = $(if $(wildcard $(CORPUS)/clips.csv),--corpus $(CORPUS))
KERNELS = $(filter-out cext/_kernels.c,$(wildcard cext/*))

.PHONY: demo test test-slow train curves bench

demo: .venv/built
	$(BIN)/hogtrack track samples/swing.mp4 --video

test: .venv/built .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

test-slow: .venv/built .venv/tools
	$(BIN)/pytest -m slow

train: .venv/built .venv/tools
	$(BIN)/python -m training "$(CORPUS)" --out "$(MODELS)" $(TRAIN_FLAGS)

curves: .venv/built .venv/tools
	$(BIN)/python -m training.patch_experiment $(CORPUS) hogtrack-out/curves.png

bench: .venv/built .venv/tools .venv/peers/built
	$(BIN)/python -m benchmarks.peers .venv/peers/bin/python $(FOOTAGE)
	$(BIN)/python -m benchmarks.steps $(FOOTAGE)
	$(BIN)/python -m benchmarks.pushes $(FOOTAGE)
	$(BIN)/python -m benchmarks.command $(FOOTAGE)
	$(BIN)/python -m benchmarks.kernels
	$(BIN)/python -m benchmarks.interfaces

.venv/peers/built: benchmarks/peers.txt | $(BIN)/python
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --requirement $<
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml setup.py $(KERNELS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: pyproject.toml | .venv/built
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
