# Each target does the set-up that it needs, so any of them can be the first command in a new clone.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt
export PATH := $(PATH):$(CURDIR)/.venv/tools/bin

.PHONY: serve test test-quick lint bench training-extras trainers programs test-programs

serve: .venv/installed programs
	$(BIN)/truegym serve $(ARGS)

test: .venv/installed-dev programs test-programs
	$(BIN)/python -m pytest $(ARGS)

test-quick: .venv/installed-dev
	$(BIN)/python -m pytest -m "not (browser or compiler or slow)" -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	scripts/check-package $(CURDIR)/$(BIN)

bench: .venv/installed-dev .venv/tools/mathy programs
	@scripts/install-programs chromedriver
	$(BIN)/python -m benchmarks $(ARGS)

# PyTorch, TRL and Ray are large, so their tests are skipped until this has run.
training-extras: .venv/installed-dev
	$(INSTALL) -e '.[trl,ray]'

# The other trainers' pins clash with ours and with each other's, so each gets a virtual environment.
trainers: $(patsubst tests/adapters/trainers/%.txt,.venv/trainers/%/installed,$(wildcard tests/adapters/trainers/*.txt))

programs:
	@scripts/install-programs rustc chromium ffmpeg

test-programs:
	@scripts/install-programs docker-compose actionlint etcd kube-apiserver debian-crates

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) -e '.[dev,gymnasium,miniwob]'
	touch $@

# The benchmarks' peer stays out of the virtual environment: it ships a package named `tests`.
.venv/tools/mathy: | .venv/installed
	$(INSTALL) --no-deps --target $@ mathy-envs==0.12.5 mathy-core==0.9.5 colr==0.9.1 wasabi==1.1.3
	rm -rf $@/tests

# A trainer's list pins every package that its test imports, and nothing else is installed.
.venv/trainers/%/installed: tests/adapters/trainers/%.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps --no-compile -r $<
	$(LINK_TORCH)
	touch $@

# A second PyTorch would take gigabytes, so these environments link to the main one's.
NEED_TORCH := .venv/trainers/verl/installed .venv/trainers/skyrl/installed
$(NEED_TORCH): | training-extras
$(NEED_TORCH): private LINK_TORCH = \
	site=$$($(BIN)/python -c 'import pathlib, torch; print(pathlib.Path(torch.__file__).parents[1])') && \
	ln -s "$$site"/torch "$$site"/torchgen "$$site"/functorch "$$site"/torch-*.dist-info $(@D)/lib/*/site-packages
