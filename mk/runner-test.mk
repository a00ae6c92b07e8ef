# What tests/runner needs: an OpenCL driver with faults.
.PHONY: test-programs

$(BUILD)/obj/tests/runner/fault-driver.o: EXTRA_CFLAGS = -Wno-deprecated-declarations
$(BUILD)/fault-driver.so: $(call objects,tests/runner/fault-driver.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(call package_libs,glib-2.0) -ldl
test-programs: $(BUILD)/fault-driver.so
