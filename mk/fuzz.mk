# Each tests/*/NAME-fuzzer.c is a libFuzzer target, with optional seeds in NAME-seeds/ beside it.
.PHONY: fuzz fuzzers fuzz-targets
FUZZ_SOURCES := $(wildcard tests/*/*-fuzzer.c)
FUZZ_NAMES := $(notdir $(FUZZ_SOURCES:-fuzzer.c=))
FUZZ_SECONDS ?= 600

# No target computes pixels, so one instruction set would do; but the library needs them all.
fuzzers:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -gline-tables-only' WERROR= \
	  SANITIZE='$(SANITIZE_asan) -fsanitize=fuzzer-no-link' fuzz-targets
test-programs: fuzzers

fuzz-targets: $(FUZZ_NAMES:%=$(BUILD)/%-fuzzer)
$(foreach source,$(FUZZ_SOURCES),$(eval \
  $(BUILD)/$(notdir $(source:.c=)): $(call objects,$(source)) $(LIBRARY) ; \
  $$(LINK) -fsanitize=fuzzer))

# The corpus and any finding stay in $(BUILD)/fuzz. Clang's sanitizers may not start where the
# kernel randomises addresses widely, hence setarch.
fuzz: $(FUZZ_NAMES:%=fuzz-%)
$(FUZZ_NAMES:%=fuzz-%): fuzz-%: fuzzers
	mkdir -p $(BUILD)/fuzz/$*-corpus
	G_DEBUG=fatal-warnings G_SLICE=always-malloc setarch -R $(BUILD)/fuzz/$*-fuzzer \
	  -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(BUILD)/fuzz/ \
	  $(BUILD)/fuzz/$*-corpus $(wildcard tests/*/$*-seeds)
