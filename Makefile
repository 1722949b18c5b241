PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-install bench requirements

run: .venv/app-installed
	$(BIN)/som-explorer serve $(FILE)

test: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m som_core.runtime.warming
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Slow: replays the Dockerfile, and installs the wheel, each in a new environment.
test-install: .venv/dev-installed
	$(BIN)/pytest -m install --numprocesses 2

# The other SOM libraries, and PyTorch with them, stay out of the app's environment.
bench: .venv-bench/installed
	for name in peers whole_path reading scoring features browser pages load defaults outliers segments; do \
		.venv-bench/bin/python -m benchmarks.$$name || exit; \
	done

.venv-bench/installed: pyproject.toml requirements.txt benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet -r requirements.txt -r benchmarks/requirements.txt -e ".[dev]"
	touch $@

requirements: .venv/dev-installed
	$(BIN)/uv pip compile pyproject.toml --extra team --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" --quiet -o requirements.txt

.venv/app-installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile -r requirements.txt -e .
	touch $@

.venv/dev-installed: .venv/app-installed
	$(BIN)/pip install --quiet --no-compile -r requirements.txt -e ".[dev]"
	touch $@
