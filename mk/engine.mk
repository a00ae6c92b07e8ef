# How C is compiled; libclfx.a, which knows no host; and the device helper.

# Other projects' headers are system headers: their warnings are not ours.
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)

# $(call require,PACKAGES) stops make, where a recipe expands it, with the names of those that are missing.
missing_packages = $(strip $(foreach name,$(1),$(if $(shell $(PKG_CONFIG) --exists $(name) && echo yes),,$(name))))
require = $(if $(call missing_packages,$(1)),$(error pkg-config does not find $(call missing_packages,$(1)). \
  Install the development files, as `tools/ensure-packages demo` does on Debian))
REQUIREMENTS := $(addprefix require-,ENGINE BLAS DOWNLOAD GEGL COMMAND)
.PHONY: $(REQUIREMENTS)
$(REQUIREMENTS): require-%:
	@: $(call require,$($*_PACKAGES))

# Which files of plugin/base/system/ are built.
SYSTEM := posix
ENGINE_PACKAGES := gio-2.0 gmodule-no-export-2.0 fftw3f lcms2 libpng
ENGINE_CFLAGS := $(call package_cflags,$(ENGINE_PACKAGES))
ENGINE_LIBS := $(call package_libs,$(ENGINE_PACKAGES)) -lm -ldl -pthread

# Newer GLib's macros would otherwise call functions that an older one lacks.
# CI sets WERROR=-Werror. SANITIZE holds -fsanitize flags, for a build in a BUILD of its own.
PROJECT_CFLAGS = -std=c11 -D_GNU_SOURCE -DCLFX_VERSION='"$(VERSION)"' -I. $(ENGINE_CFLAGS) \
  -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74 \
  -fPIC -fno-semantic-interposition \
  -Wall -Wextra -Wstrict-prototypes -Wmissing-prototypes -Wshadow $(WERROR) $(SANITIZE)
COMPILE = $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(SANITIZE) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(EXTRA_LIBS) $(ENGINE_LIBS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

$(BUILD)/obj/%.o: %.c | require-ENGINE
	@mkdir -p $(@D)
	$(COMPILE)

# Pixel code is compiled once per instruction set. Each set is linked into one object that exports
# only its table, so the same names can serve in all of them.
VARIANT_SOURCES := $(wildcard kernels/passes/*/*.c kernels/pixel/*.c)
VARIANTS := baseline $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
VARIANT_FLAGS_avx2 := -mavx2 -mfma
VARIANT_FLAGS_avx512 := $(VARIANT_FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl
$(call objects,kernels/api/variants.c): EXTRA_CFLAGS = \
  $(if $(word 2,$(VARIANTS)),,-DCLFX_ONLY_VARIANT=$(strip $(VARIANTS)))

define variant_rules
$(BUILD)/$(1)/%.o: EXTRA_CFLAGS = -DCLFX_VARIANT=$(1) $(VARIANT_FLAGS_$(1)) \
  -O3 -ffp-contract=fast -fno-math-errno -fno-lto $$(VARIANT_FLAGS_$(SYSTEM))
$(BUILD)/$(1)/%.o: %.c | require-ENGINE
	@mkdir -p $$(@D)
	$$(COMPILE)
$(BUILD)/variant-$(1).o: $(VARIANT_SOURCES:%.c=$(BUILD)/$(1)/%.o)
	$$(CC) -r -nostdlib -o $$@ $$^
	$$(OBJCOPY) --wildcard --localize-symbol='clfx_*' --localize-symbol='!clfx_variant_$(1)' \
	  --localize-symbol='__odr_asan*' $$@
endef
$(foreach variant,$(VARIANTS),$(eval $(call variant_rules,$(variant))))

PROGRAM_SOURCES := $(wildcard kernels/passes/*/*.cl)
$(BUILD)/programs.c: tools/embed-programs.awk $(PROGRAM_SOURCES) \
  $(wildcard kernels/*/*.h kernels/passes/*/*.h kernels/pixel/*.cl)
	@mkdir -p $(@D)
	awk -f $< $(PROGRAM_SOURCES) >$@
$(BUILD)/programs.o: $(BUILD)/programs.c
	$(COMPILE)

# VkFFT's 30,000 lines only write kernels, once. Optimising or checking them takes minutes.
$(BUILD)/obj/plugin/opencl/fft.o: EXTRA_CFLAGS = -O0 -U_FORTIFY_SOURCE -fno-sanitize=all

ENGINE_SOURCES := $(wildcard $(patsubst %,kernels/%/*.c,api filters model weights) \
  $(patsubst %,plugin/%/*.c,base $(if $(filter posix,$(SYSTEM)),batch) engine recipe runner/*) \
  plugin/base/system/*-$(SYSTEM).c) \
  $(filter-out %-posix.c %-win32.c,$(wildcard plugin/base/system/*.c))
LIBRARY := $(BUILD)/libclfx.a
$(LIBRARY): $(call objects,$(ENGINE_SOURCES)) $(VARIANTS:%=$(BUILD)/variant-%.o)
	rm -f $@
	$(AR) rcs $@ $^

# The OpenCL back end with the kernels' text. Of the installed programs, only the helper has it.
OPENCL_OBJECTS := $(call objects,$(wildcard plugin/opencl/*.c)) $(BUILD)/programs.o

HELPER := $(BUILD)/clfx-helper
all: $(HELPER)
$(HELPER): $(call objects,$(wildcard plugin/helper/*.c)) $(OPENCL_OBJECTS) $(LIBRARY)
	$(LINK)

# OpenBLAS is a module, so that only a program which runs the network loads it. It is linked in
# where it can be, since a sandbox has none. A distribution's package sets STATIC_BLAS to nothing.
BLAS_MODULE := $(BUILD)/clfx-blas.so
BLAS_PACKAGES := openblas
BLAS_CFLAGS := $(call package_cflags,$(BLAS_PACKAGES))
STATIC_BLAS = $(wildcard $(shell $(PKG_CONFIG) --variable=libdir openblas)/libopenblas.a)
all: $(BLAS_MODULE)
$(call objects,plugin/blas/multiply.c): EXTRA_CFLAGS = $(BLAS_CFLAGS)
$(call objects,plugin/blas/multiply.c): | require-BLAS
$(BLAS_MODULE): $(call objects,plugin/blas/multiply.c)
	$(CC) -shared $(SANITIZE) $(CFLAGS) $(LDFLAGS) -o $@ $^ \
	  -Wl,--wrap=getenv,--wrap=__isoc23_strtol,--exclude-libs,ALL \
	  $(or $(STATIC_BLAS),$(call package_libs,$(BLAS_PACKAGES))) $(call package_libs,glib-2.0) -lm -pthread

# Of the programs, only the command and the plug-in can reach the network. They load libcurl then.
DOWNLOAD_PACKAGES := libcurl
DOWNLOAD_OBJECTS := $(call objects,$(wildcard plugin/download/*.c))
$(DOWNLOAD_OBJECTS): EXTRA_CFLAGS = $(call package_cflags,$(DOWNLOAD_PACKAGES))
$(DOWNLOAD_OBJECTS): | require-DOWNLOAD
