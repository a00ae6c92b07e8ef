# `make` builds what this system can run. Each file in mk/ adds one group of targets.
VERSION := 0.3.0
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean

include mk/engine.mk
include $(filter-out mk/engine.mk,$(sort $(wildcard mk/*.mk)))

$(call objects,$(shell grep -rl --include='*.c' CLFX_VERSION plugin ui)): Makefile

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -path '*/windows/libraries' -prune -o -type f -name '*.d' -print 2>/dev/null)
