# The preview's benchmarks and unit tests. They need neither GTK nor a display.
PREVIEW_BENCH := $(BUILD)/bench/preview
SELECTING_BENCH := $(BUILD)/bench/selecting
RENDER_TEST := $(BUILD)/render-test
RENDER_OBJECTS := $(call objects,$(wildcard ui/render/*.c) ui/preview/viewport.c)

.PHONY: test-programs
test-programs: $(PREVIEW_BENCH) $(SELECTING_BENCH) $(RENDER_TEST)
$(PREVIEW_BENCH) $(SELECTING_BENCH): $(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(RENDER_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	ln -sf ../clfx-helper ../clfx-blas.so $(@D)/
	$(LINK)
$(RENDER_TEST): $(call objects,tests/ui/render-test.c) $(RENDER_OBJECTS) $(LIBRARY)
	$(LINK)

# The GTK module through which tests read the dialogs.
UI_PROBE := $(BUILD)/libui-probe.so
UI_PROBE_PACKAGES := gimpui-$(GIMP).0 gio-unix-2.0 gmodule-2.0
test-programs: $(if $(BUILT_PLUGIN),$(UI_PROBE))
$(call objects,tests/ui/probe.c): EXTRA_CFLAGS = $(call package_cflags,$(UI_PROBE_PACKAGES))
$(UI_PROBE): $(call objects,tests/ui/probe.c)
	$(CC) -shared $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(call package_libs,$(UI_PROBE_PACKAGES))
