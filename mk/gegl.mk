# The GEGL module, and what its tests and its benchmark need.
MODULE := $(BUILD)/clfx-gegl.so
GEGL_PACKAGES := gegl-0.4
GEGL_CFLAGS := $(call package_cflags,$(GEGL_PACKAGES))
GEGL_LIBS := -Wl,--as-needed $(call package_libs,$(GEGL_PACKAGES))
MODULE_OBJECTS := $(call objects,$(wildcard plugin/gegl/*.c))

# GEGL closes a module once it has registered it. Only the two entry points are exported, so that
# neither the host's symbols nor another copy's can take the place of the module's own.
MODULE_LIBS := -shared -Wl,-z,nodelete -Wl,--exclude-libs,ALL $(GEGL_LIBS)

all: $(MODULE)
$(MODULE_OBJECTS): | require-GEGL
$(MODULE_OBJECTS): EXTRA_CFLAGS = $(GEGL_CFLAGS) -fvisibility=hidden -DG_LOG_DOMAIN='"clfx"'
$(MODULE): private EXTRA_LIBS = -Wl,-z,defs $(PORTABLE_LIBS) $(MODULE_LIBS)
$(MODULE): $(MODULE_OBJECTS) $(LIBRARY)
	$(LINK)

.PHONY: gegl-test-programs test-programs
COPY_MODULE := $(BUILD)/copy-gegl.so
GEGL_DRIVER := $(BUILD)/gegl-driver

$(call objects,$(wildcard tests/gegl/*.c)): EXTRA_CFLAGS = $(GEGL_CFLAGS)
$(COPY_MODULE): private EXTRA_LIBS = $(MODULE_LIBS)
$(COPY_MODULE): $(call objects,tests/gegl/copy-operation.c)
	$(LINK)
$(GEGL_DRIVER): private EXTRA_LIBS = $(GEGL_LIBS)
$(GEGL_DRIVER): $(call objects,tests/gegl/gegl-driver.c tests/driver/json.c)
	$(LINK)

gegl-test-programs: $(MODULE) $(COPY_MODULE) $(GEGL_DRIVER)
test-programs: gegl-test-programs
bench: $(COPY_MODULE) $(GEGL_DRIVER)
