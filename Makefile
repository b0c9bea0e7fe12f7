PYTHON ?= python3
BIN := .venv/bin
# Jupyter starts the `python` that it finds on PATH.
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Some container images set this, and each of the tests' many processes would then compile slem anew.
unexport PYTHONDONTWRITEBYTECODE
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1

# The second is for the tools with which pip builds slem.
LOCKED := PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt

.PHONY: lab test lint newest lowest chapters bench ablation experiments assignments grade book slides exam lock

lab: .venv/has-course  ## open the course in JupyterLab
	$(BIN)/python -m tools.lab --ip=127.0.0.1 $(LAB_FLAGS)

test: .venv/has-dev  ## run the tests and every chapter
	$(ONE_THREAD) $(BIN)/pytest -n 2 --dist loadscope tests slem notebooks/[0-9]*.ipynb \
		notebooks/slem_in_an_hour.ipynb -p tools.chapters.nbval_answers \
		--doctest-modules --nbval --nbval-current-env --nbval-cell-timeout 300 \
		--nbval-sanitize-with tests/nbval.cfg

lint: .venv/has-dev  ## run ruff on everything and mypy on the source
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

newest lowest:  ## test the built wheel with the newest libraries, or the lowest allowed
	.ci/versions $@

chapters: .venv/has-dev  ## rebuild the notebooks and slem; ONLY="04 05" picks chapters
	$(BIN)/python -m tools.chapters $(ONLY)

bench: .venv/has-dev  ## measure speed and memory against peers, on Linux; ONLY picks benchmarks
	$(BIN)/python -m tools.bench $(ONLY)

ablation: .venv/has-dev  ## measure what each part of SLEMClassifierCV is worth
	$(BIN)/python -m tools.bench.ablation

experiments: .venv/has-course  ## rerun the experiments on the bundled sets and those under SLEM_DATA; ONLY picks models
	$(BIN)/python -m tools.experiments $(if $(ONLY),--models $(ONLY))

assignments: .venv/has-teach  ## build the student versions of the assignments; SEED=n sets the seed
	$(BIN)/python -m tools.assignments $(if $(SEED),--seed "$(SEED)")

grade: .venv/has-teach  ## mark SUBMISSIONS=zip or folder; docs/teaching.md lists the options
	$(BIN)/python -m tools.grade "$(SUBMISSIONS)" $(if $(OUTPUT),--output "$(OUTPUT)") \
		$(if $(ASSIGNMENT),--assignment "$(ASSIGNMENT)") $(if $(TIMEOUT),--timeout "$(TIMEOUT)") \
		$(if $(GRADEBOOK),--gradebook "$(GRADEBOOK)") $(if $(COLUMN),--column "$(COLUMN)") \
		$(if $(SANDBOX),--sandbox "$(SANDBOX)")

book: .venv/has-book  ## build the static site in build/book
	$(BIN)/python -m tools.book

slides: .venv/has-book  ## build a deck for each week, and one for the hour
	$(BIN)/python -m tools.slides

exam: .venv/has-teach  ## write an exam and its answer key; SEED=n draws the numbers, WEEKS=1-4 picks the topics
	$(BIN)/python -m tools.exam $(if $(SEED),--seed "$(SEED)") $(if $(WEEKS),--weeks "$(WEEKS)") \
		$(if $(PROBLEMS),--problems "$(PROBLEMS)")

lock: | $(BIN)/pip  ## renew constraints.txt with the newest releases; ONLY picks packages
	$(BIN)/python -m pip install --quiet --upgrade uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --group build --quiet --no-annotate \
		--universal --python-version 3.11 --fork-strategy fewest \
		$(if $(ONLY),$(addprefix --upgrade-package=,$(ONLY)),--upgrade) \
		--custom-compile-command "make lock" --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "slem needs Python 3.11 or later: try make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(LOCKED) $(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
