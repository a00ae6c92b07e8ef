# Style and static checks. ruff and mypy come from PyPI; .ci/run installs them.
.PHONY: lint lint-format lint-tidy lint-shell lint-python format
RUFF ?= ruff
MYPY ?= mypy

# What git tracks or could, so that a new file is checked before it is added.
FILES = $(wildcard $(shell git ls-files --cached --others --exclude-standard 2>/dev/null))
C_FILES = $(filter %.c %.h %.cl,$(FILES))
SCRIPTS = $(shell awk 'FNR == 1 && /^\#!.*\/(env )?(ba)?sh/ { print FILENAME } { nextfile }' \
  $(FILES) </dev/null)

lint: lint-format lint-shell lint-python lint-tidy

lint-format:
	@echo clang-format; clang-format --dry-run --Werror $(C_FILES) </dev/null

format:
	@clang-format -i $(C_FILES) </dev/null
	$(RUFF) format --quiet

lint-tidy:
	@echo clang-tidy; printf '%s\n' $(filter %.c,$(FILES)) | xargs -P $(shell nproc) -I {} \
	  clang-tidy --quiet {} -- $(PROJECT_CFLAGS) $(PLUGIN_CFLAGS) -DCLFX_VARIANT=baseline \
	  -fno-caret-diagnostics

lint-shell:
	shellcheck $(SCRIPTS)

lint-python:
	$(RUFF) check --quiet
	$(RUFF) format --check --quiet
	$(MYPY) $(filter-out tests/%,$(filter %.py,$(FILES)))
