# What tests/runner needs: an OpenCL driver with faults.
.PHONY: test-programs

FAULT_OBJECTS := $(call objects,$(addprefix tests/runner/,fault-driver.c pose-as-gpu.c watch-queues.c))
$(FAULT_OBJECTS): EXTRA_CFLAGS = -Wno-deprecated-declarations
$(BUILD)/fault-driver.so: $(FAULT_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(call package_libs,glib-2.0) -ldl
test-programs: $(BUILD)/fault-driver.so
