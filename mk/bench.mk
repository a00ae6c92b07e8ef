# The benchmark. BENCH_FLAGS=--help lists its options. It installs nothing: see docs/performance.md.
.PHONY: bench test-programs
ENGINE_BENCH := $(BUILD)/bench/engine

$(ENGINE_BENCH): $(call objects,bench/engine.c) $(OPENCL_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)
test-programs: $(ENGINE_BENCH)

bench: all $(ENGINE_BENCH) $(BUILD)/bench/preview $(BUILD)/bench/selecting drivers gegl-test-programs
	BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) -m bench.run $(BENCH_FLAGS)
