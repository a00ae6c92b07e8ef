# The preview's benchmark and unit tests. They need neither GTK nor a display.
PREVIEW_BENCH := $(BUILD)/bench/preview
RENDER_TEST := $(BUILD)/render-test
RENDER_OBJECTS := $(call objects,$(wildcard ui/render/*.c) ui/preview/viewport.c)

.PHONY: test-programs
test-programs: $(PREVIEW_BENCH) $(RENDER_TEST)
$(PREVIEW_BENCH): $(call objects,bench/preview.c) $(RENDER_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	ln -sf ../clfx-helper $(@D)/
	$(LINK)
$(RENDER_TEST): $(call objects,tests/ui/render-test.c) $(RENDER_OBJECTS) $(LIBRARY)
	$(LINK)
