# The source tarball and the Debian package, both left in $(BUILD).
.PHONY: dist deb
TARBALL := $(BUILD)/clfx-$(VERSION).tar.gz

# An unpacked tarball has no git to ask, and git does not answer for a checkout of another user's.
LIST_SOURCES = if [ -e .git ] && git ls-files 2>/dev/null; then :; else find . -type f ! -path './.git' ! -path './.git/*' \
  ! -path './build/*' \
  ! -path './$(BUILD)/*' ! -path '*/__pycache__/*' ! -path './.*_cache/*' -printf '%P\n'; fi

dist:
	@mkdir -p $(BUILD)
	$(LIST_SOURCES) | LC_ALL=C sort | tar --create --gzip --file $(TARBALL) --owner=0 --group=0 \
	  --numeric-owner --mode=go-w --transform 's,^,clfx-$(VERSION)/,S' --files-from -

# Built from the tarball, so that the package proves the tarball complete. Debian chooses the flags.
deb: dist
	test "$$(dpkg-parsechangelog --show-field Version)" = $(VERSION)
	rm -rf $(BUILD)/deb
	mkdir $(BUILD)/deb
	tar --extract --file $(TARBALL) --directory $(BUILD)/deb
	cd $(BUILD)/deb/clfx-$(VERSION) && env -u MAKEFLAGS -u BUILD -u CFLAGS dpkg-buildpackage --no-sign
	cp $(BUILD)/deb/gimp-clfx_*.deb $(BUILD)/
	@ls $(BUILD)/gimp-clfx_$(VERSION)_*.deb
