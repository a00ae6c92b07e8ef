# The engine on what this machine is not: Intel's and Mesa's OpenCL, and an ARM processor under qemu.
# Each runs every kernel once. With WHOLE=1 it runs the parity suite, as `make test-slow` does.
.PHONY: test-intel test-rusticl test-arm intel-runtime arm-driver
EVERY_ROUTE := tests/parity/test_every_route.py
OTHER_TESTS = $(if $(WHOLE),tests/parity,$(EVERY_ROUTE))

# The runtime comes with a loader of its own, which is removed so that the system's serves.
INTEL := $(abspath $(BUILD))/intel
intel-runtime: $(INTEL)/lib/libintelocl.so
$(INTEL)/lib/libintelocl.so:
	tools/ensure-packages venv
	$(PYTHON) -m venv $(INTEL)
	$(INTEL)/bin/pip install --quiet --no-compile --requirement .ci/intel-requirements.txt
	rm -f $(INTEL)/lib/libOpenCL.so*

test-intel: test-packages intel-runtime
	$(MAKE) --silent $(JOBS) drivers
	OCL_ICD_VENDORS=$(INTEL)/lib/libintelocl.so LD_LIBRARY_PATH=$(INTEL)/lib \
	  $(PYTEST) -k 'opencl and not asan' $(OTHER_TESTS)

# For Debian 13: Debian 12's Rusticl is too old.
test-rusticl:
	tools/ensure-packages rusticl
	$(MAKE) --silent $(JOBS) drivers
	OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=llvmpipe \
	  $(PYTEST) --numprocesses=$(shell nproc) --maxprocesses=4 -k 'opencl and not asan' $(OTHER_TESTS)

ARM := $(abspath $(BUILD))/aarch64
ARM_LIBRARIES := $(ARM)/root/usr/lib/aarch64-linux-gnu
$(ARM)/root/.complete:
	tools/ensure-packages arm
	tools/fetch-arm-libraries $(@D)
	touch $@

arm-driver: $(ARM)/root/.complete
	$(MAKE) --silent $(JOBS) BUILD=$(ARM) $(ARM)/engine-driver \
	  CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar OBJCOPY=aarch64-linux-gnu-objcopy \
	  ENGINE_CFLAGS='-isystem $(ARM_LIBRARIES)/glib-2.0/include $(ENGINE_CFLAGS)' \
	  LDFLAGS='-L$(ARM_LIBRARIES) -Wl,--allow-shlib-undefined'

test-arm: test-packages
	$(MAKE) --silent $(JOBS) arm-driver drivers
	CLFX_TEST_BACK_ENDS=aarch64 $(PYTEST) -k aarch64 $(OTHER_TESTS)
