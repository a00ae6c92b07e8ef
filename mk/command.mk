# The clfx command. It is the only program that links libvips.
COMMAND := $(BUILD)/clfx
# gexiv2 has its version in its name from 0.16.
GEXIV2 := $(if $(shell $(PKG_CONFIG) --exists gexiv2-0.16 2>/dev/null && echo yes),gexiv2-0.16,gexiv2)
COMMAND_PACKAGES := vips $(GEXIV2) lcms2 libtiff-4 libheif libjxl libwebp libwebpmux libxml-2.0 zlib
COMMAND_CFLAGS := $(call package_cflags,$(COMMAND_PACKAGES))
COMMAND_OBJECTS := $(call objects,$(wildcard plugin/command/*.c plugin/command/*/*.c))

all: $(COMMAND)
$(COMMAND_OBJECTS): | require-COMMAND
$(COMMAND_OBJECTS): EXTRA_CFLAGS = $(COMMAND_CFLAGS)
$(COMMAND): private EXTRA_LIBS = -Wl,--as-needed $(call package_libs,$(COMMAND_PACKAGES))
$(COMMAND): $(COMMAND_OBJECTS) $(BUILD)/converter-script.o $(DOWNLOAD_OBJECTS) $(LIBRARY)
	$(LINK)

# The script is a C string, without its comments.
$(BUILD)/converter-script.c: plugin/command/files/converter.scm
	@mkdir -p $(@D)
	{ echo 'const char clfx_converter_script[] ='; \
	  sed '/^ *;/d; s/[\\"]/\\&/g; s/.*/"&\\n"/' $<; echo ';'; } >$@
$(BUILD)/converter-script.o: $(BUILD)/converter-script.c
	$(COMPILE)

# What the tests preload to make a loader crash or hang, or the machine seem small.
COMMAND_FAULTS := $(BUILD)/command-faults.so
.PHONY: test-programs
test-programs: $(COMMAND_FAULTS)
$(COMMAND_FAULTS): $(call objects,tests/command/faults.c)
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -o $@ $^ -ldl
