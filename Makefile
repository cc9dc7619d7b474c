PYTHON ?= python3
VENV := .venv
READY := $(VENV)/.ready
export PATH := $(CURDIR)/$(VENV)/bin:$(CURDIR)/.tools/bin:$(PATH)
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate

.PHONY: install demo test lint lint-workflows tools test-image test-releases bench docs golden lock

install: $(READY)

$(READY): pyproject.toml requirements/install.txt requirements/runtime.txt requirements/dev.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --require-hashes -r requirements/install.txt
	$(VENV)/bin/uv pip install --quiet --python $(VENV) --compile-bytecode --require-hashes \
		-r requirements/runtime.txt -r requirements/dev.txt
	$(VENV)/bin/uv pip install --quiet --python $(VENV) --no-deps --no-build-isolation --editable .
	touch $@

demo: $(READY)
	$(VENV)/bin/python examples/demo/run.py

test: $(READY)
	$(VENV)/bin/pytest -n auto --dist worksteal $(ARGS)

lint: $(READY)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

lint-workflows: $(READY)
	.ci/lint-workflows

tools:
	.ci/install-tools

test-image: $(READY)
	$(VENV)/bin/pytest -v tests/on_demand/image.py

test-releases: $(READY)
	$(VENV)/bin/pytest -v -s tests/on_demand/releases.py

bench: $(READY)
	$(VENV)/bin/python -m benchmarks.speed $(ARGS)
	$(VENV)/bin/python -m benchmarks.everyday

docs: $(READY)
	$(VENV)/bin/python docs/generate.py

golden: $(READY)
	WRITE_GOLDEN=1 $(VENV)/bin/pytest -q tests/frozen

lock:
	env $(COMPILE) pyproject.toml -o requirements/runtime.txt
	env $(COMPILE) --group install -c requirements/runtime.txt -o requirements/install.txt
	env $(COMPILE) --group dev -c requirements/runtime.txt -c requirements/install.txt -o requirements/dev.txt
