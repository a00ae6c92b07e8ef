# The download for any Linux GIMP 3. It is built on Debian 13, in a root of that where need be.
.PHONY: bundle pack-bundle
BUNDLE_NAME := clfx-$(VERSION)-linux-x86_64
BUNDLE := $(BUILD)/$(BUNDLE_NAME).tar.xz
BUNDLE_TREE := $(BUILD)/bundle/$(BUNDLE_NAME)
debian_version = $$(dpkg-query --show --showformat='$${Version}' $(1))

# The build is a second make, since flags come from the packages that were just installed.
bundle:
ifeq ($(shell . /etc/os-release && echo $$VERSION_CODENAME),trixie)
	tools/ensure-packages bundle
	$(MAKE) --silent $(JOBS) pack-bundle
else
	tools/in-debian trixie make bundle
	@mkdir -p $(BUILD)
	tools/in-debian trixie sh -c 'cat $$BUILD/$(notdir $(BUNDLE))' >$(BUNDLE)
endif
	@ls $(BUNDLE)

pack-bundle: $(BUILD)/clfx-gegl.so $(HELPER) $(BLAS_MODULE) $(BUILD)/clfx-plug-in-3 catalogues dist
	rm -rf $(BUILD)/bundle
	install -D --strip -t $(BUNDLE_TREE)/programs $(MODULE) $(HELPER) $(PLUGIN) $(BLAS_MODULE) $(CLBLAST)
	cp -R $(BUILD)/locale $(BUNDLE_TREE)/programs/
	cp packaging/linux/install $(TARBALL) $(BUNDLE_TREE)/
	install -D -m 644 COPYING $(BUNDLE_TREE)/licences/clfx.txt
	cp /usr/share/doc/libfftw3-dev/copyright $(BUNDLE_TREE)/licences/fftw.txt
	cp /usr/share/doc/libvkfft-dev/copyright $(BUNDLE_TREE)/licences/vkfft.txt
	cp /usr/share/doc/libopenblas-pthread-dev/copyright $(BUNDLE_TREE)/licences/openblas.txt
	cp /usr/share/doc/libclblast-dev/copyright $(BUNDLE_TREE)/licences/clblast.txt
	sed "s/@VERSION@/$(VERSION)/; s/@FFTW@/$(call debian_version,libfftw3-dev)/; \
	  s/@OPENBLAS@/$(call debian_version,libopenblas-pthread-dev)/; s/@CLBLAST@/$(call debian_version,libclblast-dev)/; \
	  s/@VKFFT@/$(call debian_version,libvkfft-dev)/" packaging/linux/README.txt >$(BUNDLE_TREE)/README.txt
	tar --create --xz --file $(BUNDLE) --owner=0 --group=0 --numeric-owner --mode=go-w --sort=name \
	  --directory $(BUILD)/bundle $(BUNDLE_NAME)
