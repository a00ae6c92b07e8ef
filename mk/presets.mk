# The shipped presets are part of the library.
$(LIBRARY): $(call objects,presets/shipped.c)
