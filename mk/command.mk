# The clfx command.
COMMAND := $(BUILD)/clfx

all: $(COMMAND)
$(COMMAND): $(call objects,$(wildcard plugin/command/*.c)) $(LIBRARY)
	$(LINK)
