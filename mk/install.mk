# Trying the plug-in, and installing it.
.PHONY: demo install-user uninstall-user install uninstall

# The build is a second make, since flags come from the packages that were just installed.
demo:
	@tools/ensure-packages demo
	@echo Building...
	@$(MAKE) --silent --no-print-directory $(JOBS) all
	@BUILD=$(BUILD) tools/demo

install-user: all
	@BUILD=$(BUILD) tools/install-user

uninstall-user:
	@tools/install-user --remove

# GIMP looks for plug-ins only under its own prefix, so that is the default.
gimp_variable = $(shell $(PKG_CONFIG) --variable=$(1) gimp-2.0 2>/dev/null)
GIMP_PREFIX = $(or $(call gimp_variable,prefix),/usr)
GIMP_LIBDIR = $(or $(call gimp_variable,gimplibdir),/usr/lib/gimp/2.0)
PREFIX ?= $(GIMP_PREFIX)
PLUGINDIR ?= $(patsubst $(GIMP_PREFIX)/%,$(PREFIX)/%,$(GIMP_LIBDIR))/plug-ins
DOCDIR ?= $(PREFIX)/share/doc/clfx

PROGRAM_FOLDER = $(DESTDIR)$(PREFIX)/libexec/clfx
PLUGIN_FOLDER = $(DESTDIR)$(PLUGINDIR)/clfx
SHARE = $(DESTDIR)$(PREFIX)/share
METAINFO := org.gimp.GIMP.Plugin.clfx.metainfo.xml

install: all
	rm -rf "$(PLUGIN_FOLDER)" "$(PROGRAM_FOLDER)"
	install -D -m 755 -t "$(PROGRAM_FOLDER)" $(COMMAND) $(HELPER) $(PLUGIN)
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(SHARE)/locale" "$(PLUGIN_FOLDER)"
	ln -sfnr "$(PROGRAM_FOLDER)/clfx" "$(DESTDIR)$(PREFIX)/bin/clfx"
	ln -sfnr "$(PROGRAM_FOLDER)/clfx-plug-in" "$(PLUGIN_FOLDER)/clfx"
	ln -sfnr "$(SHARE)/locale" "$(PROGRAM_FOLDER)/locale"
	for catalogue in $(CATALOGUES:$(BUILD)/%=%); do \
	  install -D -m 644 $(BUILD)/$$catalogue "$(SHARE)/$$catalogue" || exit; done
	install -D -m 644 -t "$(SHARE)/man/man1" data/clfx.1
	install -D -m 644 -t "$(SHARE)/metainfo" data/$(METAINFO)
	find $(wildcard README.md) docs examples -type f \
	  -exec install -D -m 644 {} "$(DESTDIR)$(DOCDIR)/{}" \;
	$(if $(filter $(GIMP_LIBDIR)/plug-ins,$(PLUGINDIR)),, \
	  @echo "Add $(PLUGINDIR) to Edit > Preferences > Folders > Plug-ins in GIMP.")

uninstall:
	rm -rf "$(PLUGIN_FOLDER)" "$(PROGRAM_FOLDER)" "$(DESTDIR)$(DOCDIR)"
	rm -f "$(DESTDIR)$(PREFIX)/bin/clfx" "$(SHARE)/man/man1/clfx.1" \
	  "$(SHARE)/metainfo/$(METAINFO)" "$(SHARE)"/locale/*/LC_MESSAGES/clfx.mo
