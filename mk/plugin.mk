# The GIMP 2.10 plug-in, and a second one for the tests.
PLUGIN := $(BUILD)/clfx-plug-in
PLUGIN_PACKAGES := gimpui-2.0 lcms2
PLUGIN_CFLAGS := $(call package_cflags,$(PLUGIN_PACKAGES))
PLUGIN_OBJECTS := $(call objects,$(wildcard plugin/gimp/*.c plugin/gimp/*/*.c ui/*.c ui/*/*.c))

# GIMP 3 has no use for it, and there BUILT_PLUGIN is empty.
BUILT_PLUGIN := $(if $(PLUGIN_CFLAGS),$(PLUGIN))
all: $(BUILT_PLUGIN)
$(PLUGIN_OBJECTS): EXTRA_CFLAGS = $(PLUGIN_CFLAGS)
$(PLUGIN): private EXTRA_LIBS = -Wl,--as-needed $(call package_libs,$(PLUGIN_PACKAGES))
$(PLUGIN): $(PLUGIN_OBJECTS) $(LIBRARY)
	$(LINK)

TEST_PLUGIN := $(BUILD)/clfx-test
TEST_PLUGIN_OBJECTS := $(call objects,tests/gimp/test-plug-in.c)

.PHONY: test-programs
test-programs bench: $(if $(BUILT_PLUGIN),$(TEST_PLUGIN))
$(TEST_PLUGIN_OBJECTS): EXTRA_CFLAGS = $(PLUGIN_CFLAGS)
$(TEST_PLUGIN): private EXTRA_LIBS = -Wl,--as-needed $(call package_libs,gimp-2.0)
$(TEST_PLUGIN): $(TEST_PLUGIN_OBJECTS) $(call objects,plugin/gimp/pixels/drawable.c)
	$(LINK)
