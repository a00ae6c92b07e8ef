# The download for GIMP 3 on Windows, and its tests under Wine. All of it needs Debian 13, and goes
# through a root of that where need be.
.PHONY: bundle-windows test-windows bench-windows lint-windows windows-libraries pack-windows \
  windows-test-programs lint-win32
ZIP_NAME := clfx-$(VERSION)-windows-x86_64
MINGW := x86_64-w64-mingw32ucrt
WINDOWS_BUILD := $(if $(filter win32,$(SYSTEM)),$(BUILD),$(BUILD)/windows)
WINDOWS_LIBRARIES := $(abspath $(WINDOWS_BUILD))/libraries

ifneq ($(shell . /etc/os-release && echo $$VERSION_CODENAME),trixie)

bundle-windows test-windows bench-windows lint-windows:
	tools/in-debian trixie make --silent $@ WERROR='$(WERROR)' PYTEST_FLAGS="$(PYTEST_FLAGS)" \
	  BENCH_FLAGS="$(BENCH_FLAGS)"
	$(if $(filter bundle-windows,$@),mkdir -p $(BUILD) && \
	  tools/in-debian trixie sh -c 'cat $$BUILD/$(ZIP_NAME).zip' >$(BUILD)/$(ZIP_NAME).zip)

else ifneq ($(SYSTEM),win32)

# The cross build is a make of its own, since flags come from the libraries that were just built.
FOR_WINDOWS = --silent $(JOBS) SYSTEM=win32 BUILD=$(WINDOWS_BUILD) CC=$(MINGW)-gcc AR=$(MINGW)-ar \
  OBJCOPY=$(MINGW)-objcopy CFLAGS=-O2 CPPFLAGS= LDFLAGS= \
  PKG_CONFIG='env PKG_CONFIG_LIBDIR=$(WINDOWS_LIBRARIES)/lib/pkgconfig pkg-config'

windows-libraries:
	tools/ensure-packages mingw
	$(MAKE) --silent $(JOBS) $(call built,gegl fftw3 lcms2) $(WINDOWS_LIBRARIES)/exports.def

bundle-windows: windows-libraries
	$(MAKE) $(FOR_WINDOWS) pack-windows
	cp $(WINDOWS_BUILD)/$(ZIP_NAME).zip $(BUILD)/
	@ls $(BUILD)/$(ZIP_NAME).zip

lint-windows: windows-libraries
	tools/ensure-packages tidy
	$(MAKE) $(FOR_WINDOWS) lint-win32

test-windows bench-windows: %-windows: bundle-windows
	tools/ensure-packages wine
	$(MAKE) $(FOR_WINDOWS) windows-test-programs
	$(MAKE) --silent $(JOBS) $(BESIDE_WINDOWS_$*)
	$(UNDER_WINE_$*)
BESIDE_WINDOWS_test = drivers gegl-test-programs $(BUILD)/fault-driver.so model
UNDER_WINE_test = $(PYTEST) tests/windows
BESIDE_WINDOWS_bench = $(ENGINE_BENCH)
UNDER_WINE_bench = BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) -m bench.under_wine $(BENCH_FLAGS)

built = $(patsubst %,$(WINDOWS_LIBRARIES)/%.built,$(1))
$(call built,glib2.0): $(call built,gettext libffi pcre2 zlib)
$(call built,json-glib): $(call built,glib2.0)
$(call built,libpng1.6): $(call built,zlib)
$(call built,gegl): $(call built,json-glib babl libpng1.6)
$(WINDOWS_LIBRARIES)/%.built:
	@mkdir -p $(@D)
	@echo "Building $* for Windows"
	packaging/windows/build-library $(@D) $* >$(@D)/$*.log 2>&1 || { tail -n 30 $(@D)/$*.log; exit 1; }
	touch $@

# Newer GEGL and babl export only what these files list.
$(WINDOWS_LIBRARIES)/exports.def:
	for name in gegl babl; do packaging/windows/fetch-source $(@D)/src forky $$name || exit; done
	cat $(@D)/src/forky/gegl/gegl/gegl-generic.def $(@D)/src/forky/babl/babl/babl.def >$@
	rm -r $(@D)/src/forky/gegl $(@D)/src/forky/babl

else

# The headers of OpenCL and VkFFT are the same on every system.
SHARED_HEADERS := $(BUILD)/include
require-ENGINE: $(SHARED_HEADERS)/CL
$(SHARED_HEADERS)/CL:
	@mkdir -p $(@D)
	ln -sf $(wildcard /usr/include/vkFFT*) /usr/include/CL $(@D)/
ENGINE_CFLAGS := -Ipackaging/windows/include -isystem $(SHARED_HEADERS) $(ENGINE_CFLAGS) \
  -D_WIN32_WINNT=0x0A00

# GCC aligns the stack to only 16 bytes on Windows, and still stores AVX registers there as if it
# were aligned (its bug 54412), so the assembler makes every move an unaligned one. Without the small
# model, the linker would merge the variants' references to symbols of one name.
VARIANT_FLAGS_win32 := -Wa,-muse-unaligned-vector-move -mcmodel=small

# GEGL finds no DLL beside a module, and one on the PATH could clash with GIMP's own. So all that is
# not GIMP's is linked in.
ENGINE_LIBS := $(filter-out -lintl,$(call package_libs,$(ENGINE_PACKAGES))) -static-libgcc \
  -Wl,-Bstatic -lgcc_eh -lwinpthread -Wl,-Bdynamic -s -Wl,--gc-sections,--no-insert-timestamp
WINDOWS_GEGL_LIBS := $(filter-out -lintl,$(call package_libs,$(GEGL_PACKAGES)))

$(BUILD)/%.dll: private EXTRA_LIBS = -shared $(WINDOWS_GEGL_LIBS)
$(BUILD)/clfx-gegl.dll: $(MODULE_OBJECTS) $(LIBRARY)
	$(LINK)
# Not a console program, so that no window opens.
$(HELPER).exe: private EXTRA_LIBS = -Wl,--subsystem,windows
$(HELPER).exe: $(call objects,$(wildcard plugin/helper/*.c)) $(OPENCL_OBJECTS) $(LIBRARY)
	$(LINK)

pack-windows: $(BUILD)/clfx-gegl.dll $(HELPER).exe catalogues dist
	$(PYTHON) packaging/windows/check_programs.py $(WINDOWS_LIBRARIES) $(filter %.dll %.exe,$^)
	packaging/windows/pack $(BUILD) $(VERSION)

# A module takes the best instruction set, so each other one is tested in a module that has no other.
$(BUILD)/only-%/variants.o: EXTRA_CFLAGS = -DCLFX_ONLY_VARIANT=$*
$(BUILD)/only-%/variants.o: kernels/api/variants.c | require-ENGINE
	@mkdir -p $(@D)
	$(COMPILE)
ONE_VARIANT_MODULES := $(VARIANTS:%=$(BUILD)/only-%/clfx-gegl.dll)
$(ONE_VARIANT_MODULES): %/clfx-gegl.dll: %/variants.o $(MODULE_OBJECTS) $(LIBRARY)
	$(LINK)
$(BUILD)/copy-gegl.dll: $(call objects,tests/gegl/copy-operation.c)
	$(LINK)
# A thread's stack is as large as its program says. 1 MB is the least that linkers choose.
$(GEGL_DRIVER).exe: private EXTRA_LIBS = $(WINDOWS_GEGL_LIBS) -Wl,--stack,1048576
$(GEGL_DRIVER).exe: $(call objects,tests/gegl/gegl-driver.c tests/driver/json.c)
	$(LINK)
$(BUILD)/runner-driver.exe: $(call objects,tests/runner/runner-driver.c) $(DRIVER_OBJECTS) $(LIBRARY)
	$(LINK)
$(BUILD)/pipe-access.exe: $(call objects,tests/windows/pipe-access-win32.c)
	$(LINK)
$(ENGINE_BENCH).exe: $(call objects,bench/engine.c) $(OPENCL_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)
windows-test-programs: $(ONE_VARIANT_MODULES) $(BUILD)/copy-gegl.dll $(GEGL_DRIVER).exe \
  $(BUILD)/runner-driver.exe $(BUILD)/pipe-access.exe $(ENGINE_BENCH).exe

lint-win32: FILES = $(wildcard plugin/base/system/*-win32.c tests/windows/*.c)
lint-win32: TIDY_FILES = $(FILES)
lint-win32: PROJECT_CFLAGS += --target=x86_64-w64-mingw32 -nostdlibinc \
  -isystem /usr/$(MINGW)/include -Wno-unused-command-line-argument

endif
