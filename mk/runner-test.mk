# What tests/runner needs: a program that calls the runner, and an OpenCL driver with faults.
.PHONY: drivers test-programs

$(BUILD)/runner-driver: $(call objects,tests/runner/runner-driver.c \
  $(addprefix tests/driver/,job-request.c json.c transport.c)) $(LIBRARY)
	$(LINK)
drivers: $(BUILD)/runner-driver

$(BUILD)/obj/tests/runner/fault-driver.o: EXTRA_CFLAGS = -fPIC -Wno-deprecated-declarations
$(BUILD)/fault-driver.so: $(call objects,tests/runner/fault-driver.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(call package_libs,glib-2.0) -ldl
test-programs: $(BUILD)/fault-driver.so
