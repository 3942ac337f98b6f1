PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALLED := $(VENV)/.installed
# Editors, mypy and import-linter need the folders to lie in a directory that is named astrozoo.
LINKS := $(abspath $(VENV))/links
FOLDERS := agents arena benchmarks cli conformance docs envs training web

.PHONY: bench chromium demo docs install lint notebooks test test-interop test-quick test-slow \
	test-long test-lowest test-newest test-versions types

install: $(INSTALLED)

$(INSTALLED): Makefile pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[train,web,cluster,openspiel,dev]"
	mkdir -p $(LINKS)/astrozoo
	ln -sf $(addprefix $(CURDIR)/,$(FOLDERS)) $(LINKS)/astrozoo
	echo $(LINKS) > "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/astrozoo-links.pth"
	touch $@

# The demo needs only the train extra. A later `make test` adds the rest to the same environment.
$(VENV)/.demo: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-compile -c constraints.txt -e ".[train]"
	touch $@

demo: $(or $(wildcard $(INSTALLED)),$(VENV)/.demo)
	$(BIN)/astrozoo demo

# Tests start hundreds of processes, which bytecode speeds up. A third worker fills their waits.
test: lint types chromium
	$(BIN)/python -m compileall -q $(FOLDERS)
	$(BIN)/astrozoo warm
	$(BIN)/pytest -n 3

test-long: $(INSTALLED)
	$(BIN)/pytest -n 2 -m 'long and not slow'

test-quick: lint
	$(BIN)/pytest -n 2 --no-compile tests/games tests/conformance/test_pages.py

test-slow: $(INSTALLED)
	$(BIN)/pytest -n 2 -m slow

# The other trainers need older releases of three packages than constraints.txt gives.
INTEROP := .venv-interop
$(INTEROP)/.installed: pyproject.toml constraints.txt tests/interop/requirements.txt
	test -x $(INTEROP)/bin/python || $(PYTHON) -m venv $(INTEROP)
	grep -vE '^(filelock|gymnasium|pandas)==' constraints.txt > $(INTEROP)/constraints.txt
	$(INTEROP)/bin/python -m pip install --quiet --no-compile -c $(INTEROP)/constraints.txt \
		-r tests/interop/requirements.txt -e ".[train]"
	touch $@

test-interop: $(INTEROP)/.installed
	$(INTEROP)/bin/python -m pip check
	$(INTEROP)/bin/pytest -m interop tests/interop

# Both ends of the supported range. The newest Python goes without torch, to spare its download.
NEWEST ?= python3.14
VERSION_TESTS := -o filterwarnings=default -m 'versions or not slow' tests/versions \
	tests/conformance/test_golden.py
test-versions: test-lowest test-newest

test-lowest:
	$(PYTHON) -m venv .venv-lowest
	$(PYTHON) tests/versions/lowest.py > .venv-lowest/constraints.txt
	.venv-lowest/bin/pip install --quiet -c .venv-lowest/constraints.txt -e ".[train,web]" pytest
	.venv-lowest/bin/pytest $(VERSION_TESTS)

test-newest:
	$(NEWEST) -m venv .venv-newest
	.venv-newest/bin/pip install --quiet -c constraints.txt -e ".[web]" pytest
	.venv-newest/bin/pytest $(VERSION_TESTS)

docs: $(INSTALLED)
	$(BIN)/python docs/reference.py
	$(BIN)/mkdocs build
	@echo "To read and search it, run: $(PYTHON) -m http.server --bind 127.0.0.1 -d site"

# Saves new outputs, without the cells' timestamps. If they tell of compiling, run it again.
notebooks: $(INSTALLED)
	$(BIN)/pytest --nbmake --nbmake-timeout=1200 --overwrite notebooks
	$(BIN)/jupyter nbconvert --inplace --ClearMetadataPreprocessor.enabled=True \
		--ClearMetadataPreprocessor.clear_notebook_metadata=False notebooks/*.ipynb

# The tests of web/ drive a real browser.
chromium:
	@if command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; \
	else \
		echo "The browser tests are skipped until chromium is on PATH."; \
		echo "On Debian, run: sudo apt-get install chromium"; \
	fi

# EnvPool joins the peers if this is Python 3.12 or later.
PEERS_PYTHON ?= $(PYTHON)
PEERS := .venv-bench
$(PEERS)/.installed: benchmarks/speed/peers.txt
	$(PEERS_PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet -r $<
	touch $@

bench: $(INSTALLED) $(PEERS)/.installed
	$(BIN)/python -m benchmarks.speed $(PEERS)/bin/python

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

MYPY_ARGS ?= $(addprefix -p astrozoo.,$(FOLDERS:docs=docs.examples))
types: $(INSTALLED)
	cd $(LINKS) && \
	$(BIN)/mypy --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" $(MYPY_ARGS) && \
	$(BIN)/lint-imports --config "$(CURDIR)/pyproject.toml" --no-cache
