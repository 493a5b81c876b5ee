PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# pip and not uv: only pip finds a CPU build of torch where a machine offers one.
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt
CORE := $(shell find bestmove -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help run test test-deep test-lowest sanitize lint train-setup dev-setup starters results bench lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

run: $(VENV)/.$(if $(filter --training,$(ARGS)),train,serve) ## Serve on port 8000, in the foreground; flags go in ARGS="--port 9000"
	exec $(BIN)/bestmove serve $(ARGS)

test: $(VENV)/.dev $(if $(shell command -v npm),node_modules/.installed) ## Run the tests; pytest's flags go in ARGS
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

test-deep: sanitize ## Run the tests with five times the samples, and the sanitizers
	TEST_DEPTH=$(or $(TEST_DEPTH),5) $(MAKE) test ARGS="--timeout 1800 $(ARGS)"

# A copy is compiled, so that the checkout's own modules stay as they are. test_memory.py is left to
# `make test`, because here it would measure the sanitizer's allocator, which keeps freed memory.
sanitize: $(VENV)/.dev ## Run the core's tests under AddressSanitizer and UndefinedBehaviorSanitizer
	rm -rf build/sanitize && mkdir -p build/sanitize
	cp -r bestmove tests hatch_build.py pyproject.toml build/sanitize
	ln -sfn $(abspath ../shared) build/shared
	find build/sanitize -name '*.so' -delete
	CC=gcc CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all' $(BIN)/python build/sanitize/hatch_build.py
	cd build/sanitize && ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc \
	  LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
	  $(abspath $(BIN))/python -m pytest --numprocesses 2 --timeout 900 $(addprefix tests/bestmove/,games network search) \
	  --ignore tests/bestmove/search/test_memory.py $(ARGS)

test-lowest: ## Run the tests with the lowest versions of our dependencies that pyproject.toml allows
	$(PYTHON) -m venv --clear $(VENV)/lowest
	$(VENV)/lowest/bin/pip install --quiet uv
	$(VENV)/lowest/bin/uv pip compile --quiet --resolution lowest-direct --no-deps --extra postgres pyproject.toml > $(VENV)/lowest/pins
	$(VENV)/lowest/bin/pip install --quiet --constraint $(VENV)/lowest/pins --editable '.[postgres,train,dev]'
	$(VENV)/lowest/bin/pytest --numprocesses 3 --dist worksteal $(ARGS)

lint: $(VENV)/.dev node_modules/.installed ## Check style, types, imports, the page and the Dockerfile
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" cython-lint $(filter %.pyx %.pxd %.pxi,$(CORE))
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/hadolint Dockerfile
	node_modules/.bin/biome ci --error-on-warnings

train-setup: $(VENV)/.train ## Add torch, for `bestmove train`

dev-setup: $(VENV)/.dev ## Add torch, and the Python packages that lint and test

starters: $(VENV)/.train ## Train and grade the shipped models again
	$(MAKE) $$($(BIN)/python -c 'from bestmove.games.built_in import GAMES; print(*("starter-" + g.id for g in GAMES))')

starter-%: FOLDER = $$($(BIN)/python -c 'import bestmove; print(bestmove.find_game("$*").folder)')
starter-%: $(VENV)/.train
	$(BIN)/bestmove train $* --config "$(FOLDER)/starter.toml" --seed 1000 --name starter --out "$(FOLDER)/starter.onnx" $(ARGS)
	$(BIN)/bestmove evaluate $* "$(FOLDER)/starter.onnx" --json > "$(FOLDER)/starter.grade.json"

results: $(VENV)/.train ## Measure benchmarks/results.md again; name some of its tables in ARGS
	$(BIN)/python -m benchmarks.results $(ARGS)

bench: $(VENV)/.dev ## Measure benchmarks/speed.md again; name some of its tables in ARGS
	$(BIN)/python -m benchmarks.speed $(ARGS)

lock: ## Pin the newest dependencies that pyproject.toml allows, in constraints.txt
	$(PYTHON) -m venv --clear $(VENV)/lock
	$(VENV)/lock/bin/pip install --quiet --editable '.[postgres,train,dev]'
	{ echo '# Written by `make lock`.'; \
	  $(VENV)/lock/bin/pip freeze --exclude-editable | sed 's/+cpu$$//'; } > constraints.txt
	rm -r $(VENV)/lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bestmove needs Python 3.11 or later. Name one with PYTHON=...")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.serve: EXTRAS := [postgres]
$(VENV)/.train: EXTRAS := [postgres,train]
$(VENV)/.dev: EXTRAS := [postgres,train,dev]
$(VENV)/.serve $(VENV)/.train $(VENV)/.dev: pyproject.toml constraints.txt hatch_build.py $(CORE) | $(BIN)/python
	@echo 'Installing bestmove and compiling its search. The first time, this takes a few minutes.'
	@$(INSTALL) --editable '.$(EXTRAS)'
	@touch $@

node_modules/.installed: package.json package-lock.json
	npm ci --silent --ignore-scripts --no-audit
	@touch $@
