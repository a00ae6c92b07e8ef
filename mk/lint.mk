# Style and static checks. ruff and mypy come from PyPI; .ci/run installs them.
# `make lint ONLY='ui tests/ui'` checks just those paths.
.PHONY: lint lint-format lint-tidy lint-own-gimp lint-shell lint-python lint-types format
RUFF ?= ruff
MYPY ?= mypy

# What git tracks or could, so that a new file is checked before it is added.
FILES = $(wildcard $(shell git ls-files --cached --others --exclude-standard -- $(ONLY)))
C_FILES = $(filter %.c %.h %.cl,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
SCRIPTS = $(shell awk 'FNR == 1 && /^\#!.*\/(env )?(ba)?sh/ { print FILENAME } { nextfile }' \
  $(FILES) </dev/null)

# $(call on_files,COMMAND,FILES[,XARGS OPTIONS]) names the tool, and runs it if there are files.
on_files = $(if $(FILES),,$(error No files to check; this needs a git checkout)) \
  @echo "$(notdir $(firstword $(1))): $(words $(2)) files"; \
  $(if $(2),printf '%s\n' $(2) | xargs $(3) $(1))

lint: lint-format lint-shell lint-python lint-types lint-tidy

lint-format:
	$(call on_files,clang-format --dry-run --Werror,$(C_FILES))

# Each GIMP's files need that GIMP's headers, so .ci/run checks them on a system of each kind.
FOR_GIMP_2 := %-2.c plugin/gimp2/% tests/gimp/%
FOR_GIMP_3 := %-3.c plugin/gimp3/% tests/gimp3/%
TIDY_FILES = $(filter-out %-win32.c $(FOR_GIMP_$(OTHER_GIMP)),$(filter %.c,$(FILES)))
lint-own-gimp: TIDY_FILES = $(filter $(FOR_GIMP_$(GIMP)),$(filter %.c,$(FILES)))
lint-tidy lint-own-gimp lint-win32:
	$(call on_files,clang-tidy --quiet {} -- $(PROJECT_CFLAGS) $(PLUGIN_CFLAGS) $(COMMAND_CFLAGS) $(GEGL_CFLAGS) \
	  $(BLAS_CFLAGS) -DCLFX_VARIANT=baseline -fno-caret-diagnostics,$(TIDY_FILES),-P $(shell nproc) -I {})

lint-shell:
	$(call on_files,shellcheck,$(SCRIPTS))

lint-python:
	$(call on_files,$(RUFF) check --quiet,$(PYTHON_FILES))
	$(call on_files,$(RUFF) format --check --quiet,$(PYTHON_FILES))

# The C compiler checks the rest, with WERROR=-Werror.
lint-types:
	$(call on_files,$(MYPY),$(filter-out tests/%,$(PYTHON_FILES)))

format:
	$(call on_files,clang-format -i,$(C_FILES))
	$(call on_files,$(RUFF) format --quiet,$(PYTHON_FILES))
