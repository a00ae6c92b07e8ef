# The tests and their programs. Other makefiles add to `test-programs` what their tests need.
.PHONY: test test-slow test-hosts run-hosts-tests hosts-test-programs test-programs test-packages drivers asan-drivers tsan-drivers

DRIVER_OBJECTS := $(call objects,$(addprefix tests/driver/,job-request.c json.c transport.c))
ifneq ($(findstring -fsanitize=thread,$(SANITIZE)),)
DRIVER_OBJECTS += $(call objects,tests/driver/tsan-locks.c)
$(HELPER): $(call objects,tests/driver/tsan-locks.c)
ENGINE_LIBS += $(foreach name,mutex_lock mutex_trylock mutex_unlock cond_wait cond_wait_until,-Wl,--wrap=g_$(name))
endif
$(BUILD)/engine-driver: $(BUILD)/obj/tests/driver/engine-driver.o $(DRIVER_OBJECTS) $(OPENCL_OBJECTS) $(LIBRARY)
	$(LINK)
$(BUILD)/recipe-driver: $(BUILD)/obj/tests/driver/recipe-driver.o $(DRIVER_OBJECTS) $(LIBRARY)
	$(LINK)
$(BUILD)/runner-driver: $(BUILD)/obj/tests/runner/runner-driver.o $(DRIVER_OBJECTS) $(LIBRARY)
	$(LINK)
drivers: $(BUILD)/engine-driver $(BUILD)/recipe-driver $(BUILD)/runner-driver $(HELPER) $(BLAS_MODULE)

SANITIZE_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread
# They build slowly, so only for the instruction set that this processor would use.
OWN_VARIANT = $(shell grep -qsw avx512vl /proc/cpuinfo && echo avx512 || \
  { grep -qsw avx2 /proc/cpuinfo && echo avx2; } || echo baseline)
asan-drivers tsan-drivers: %-drivers:
	$(MAKE) BUILD=$(BUILD)/$* SANITIZE='$(SANITIZE_$*)' CFLAGS='-O1 -g1' VARIANTS=$(OWN_VARIANT) drivers

test-programs: all model drivers asan-drivers tsan-drivers

test-packages:
	tools/ensure-packages test

# The build is a second make, since flags come from the packages that were just installed.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
PYTEST = BUILD=$(BUILD) CLFX_TEST_STRICT=1 OPENBLAS_NUM_THREADS=1 \
  $(PYTHON) -m pytest -q $(PYTEST_MODE) $(PYTEST_FLAGS)
# A file's tests share a worker, and with it their reference results. Slow tests need the memory.
test run-hosts-tests: PYTEST_MODE = --numprocesses=$(shell nproc) --maxprocesses=4 --dist=loadfile
test-slow: PYTEST_MODE = -m slow
test-slow: torch
test test-slow: test-packages
	$(MAKE) --silent $(JOBS) test-programs
	$(PYTEST)
	$(if $(filter test-slow,$@),$(MAKE) test-intel test-arm WHOLE=1)
	$(if $(filter test-slow,$@),$(MAKE) test-gimp-3.2 test-bundle)

# Debian forky has GIMP 3.2. The hosts' tests include the command's. Both targets need root.
.PHONY: test-gimp-3.2 test-bundle
test-gimp-3.2: test-packages
	$(MAKE) --silent $(JOBS) model
	tools/in-debian forky make demo test-hosts
test-bundle: test-packages bundle
	$(MAKE) model
	tools/ensure-packages flatpak
	$(PYTEST) -m clean_roots tests/install

# Only what depends on the system's GIMP, GEGL, codecs, PoCL and VkFFT. It needs no sanitizer's build.
HOST_TESTS = tests/parity/test_every_route.py tests/gegl tests/install tests/command \
  $(if $(filter 3,$(GIMP)),tests/gimp3 tests/ui)
hosts-test-programs: all model drivers gegl-test-programs $(BUILD)/fault-driver.so $(COMMAND_FAULTS) \
  $(TEST_PLUGIN) $(BUILD)/libui-probe.so $(BUILD)/render-test $(BUILD)/bench/preview
test-hosts:
	tools/ensure-packages hosts
	$(MAKE) --silent $(JOBS) run-hosts-tests
run-hosts-tests: hosts-test-programs
	$(PYTEST) $(HOST_TESTS)
