# The plug-in, and a second one for the tests. GIMP=2 or GIMP=3 chooses where both can be built.
has_package = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo yes)
GIMP := $(if $(call has_package,gimpui-3.0),3,2)
OTHER_GIMP := $(filter-out $(GIMP),2 3)
PLUGIN := $(BUILD)/clfx-plug-in$(if $(filter 3,$(GIMP)),-3)
PLUGIN_PACKAGES := gimpui-$(GIMP).0 lcms2
PLUGIN_CFLAGS := $(call package_cflags,$(PLUGIN_PACKAGES))
PLUGIN_OBJECTS := $(call objects,$(filter-out %-$(OTHER_GIMP).c, \
  $(wildcard plugin/gimp$(GIMP)/*.c plugin/gimp/*/*.c ui/*.c ui/*/*.c)))
SHARED_WITH_MODULE := $(if $(filter 3,$(GIMP)),$(patsubst %,plugin/gegl/%.c,choices formats properties))

# Without libgimp's headers BUILT_PLUGIN is empty, and GIMP has only the GEGL module.
BUILT_PLUGIN := $(if $(PLUGIN_CFLAGS),$(PLUGIN))
all: $(BUILT_PLUGIN)
$(PLUGIN_OBJECTS): EXTRA_CFLAGS = $(PLUGIN_CFLAGS)
$(PLUGIN): private EXTRA_LIBS = $(PORTABLE_LIBS) $(call package_libs,$(PLUGIN_PACKAGES))
$(PLUGIN): $(PLUGIN_OBJECTS) $(call objects,$(SHARED_WITH_MODULE)) $(DOWNLOAD_OBJECTS) $(LIBRARY)
	$(LINK)

TEST_PLUGIN := $(BUILD)/clfx-test
TEST_PLUGIN_SOURCES_2 := tests/gimp/test-plug-in.c plugin/gimp/api/drawable-2.c
TEST_PLUGIN_SOURCES_3 := tests/gimp3/test-plug-in.c
TEST_PLUGIN_OBJECTS := $(call objects,$(TEST_PLUGIN_SOURCES_$(GIMP)))

.PHONY: test-programs
test-programs bench: $(if $(BUILT_PLUGIN),$(TEST_PLUGIN))
$(TEST_PLUGIN_OBJECTS): EXTRA_CFLAGS = $(PLUGIN_CFLAGS)
$(TEST_PLUGIN): private EXTRA_LIBS = -Wl,--as-needed $(call package_libs,gimp-$(GIMP).0)
$(TEST_PLUGIN): $(TEST_PLUGIN_OBJECTS)
	$(LINK)
