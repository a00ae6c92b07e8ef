# Trying clfx, and installing it.
.PHONY: demo install-user uninstall-user install uninstall
PROGRAMS = $(COMMAND) $(HELPER) $(MODULE) $(BLAS_MODULE) $(BUILT_PLUGIN)

# The build is a second make, since flags come from the packages that were just installed.
demo:
	@tools/ensure-packages demo
	@echo Building...
	@$(MAKE) --silent --no-print-directory $(JOBS) all
	@BUILD=$(BUILD) tools/demo

# A Flatpak, a Snap or an AppImage has no FFTW, so it is linked in where the system's can be.
# A distribution's package sets STATIC_FFTW to nothing.
STATIC_FFTW = $(shell $(CC) -shared -o /dev/null -u fftwf_plan_dft_r2c_2d -l:libfftw3f.a 2>/dev/null \
  && echo -l:libfftw3f.a)
PORTABLE_LIBS = -Wl,--as-needed $(STATIC_FFTW)
$(HELPER): private EXTRA_LIBS = $(PORTABLE_LIBS)

# A sandbox has no CLBlast either. The helper looks beside itself first.
CLBLAST = $(wildcard $(shell $(CC) -print-file-name=libclblast.so.1))

install-user: all
	@stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT && \
	  cp -R $(PROGRAMS) $(BUILD)/locale data/clfx.1 "$$stage" && \
	  $(if $(CLBLAST),cp $(CLBLAST) "$$stage" &&) packaging/linux/install "$$stage"

uninstall-user:
	@packaging/linux/install --remove

# GIMP and GEGL look only under their own prefixes, so GIMP's is the default.
package_variable = $(shell $(PKG_CONFIG) --variable=$(2) $(1) 2>/dev/null)
GEGL_PREFIX = $(or $(call package_variable,gegl-0.4,prefix),/usr)
GEGL_MODULES = $(or $(call package_variable,gegl-0.4,pluginsdir),/usr/lib/gegl-0.4)
GIMP_PREFIX = $(or $(call package_variable,gimp-$(GIMP).0,prefix),$(GEGL_PREFIX))
GIMP_LIBDIR = $(or $(call package_variable,gimp-$(GIMP).0,gimplibdir),$(GIMP_PREFIX)/lib/gimp/$(GIMP).0)
PREFIX ?= $(GIMP_PREFIX)
PLUGINDIR ?= $(patsubst $(GIMP_PREFIX)/%,$(PREFIX)/%,$(GIMP_LIBDIR))/plug-ins
MODULEDIR ?= $(patsubst $(GEGL_PREFIX)/%,$(PREFIX)/%,$(GEGL_MODULES))
DOCDIR ?= $(PREFIX)/share/doc/clfx

PROGRAM_FOLDER = $(DESTDIR)$(PREFIX)/libexec/clfx
PLUGIN_FOLDER = $(DESTDIR)$(PLUGINDIR)/clfx
MODULE_LINK = $(DESTDIR)$(MODULEDIR)/clfx.so
SHARE = $(DESTDIR)$(PREFIX)/share
METAINFO := org.gimp.GIMP.Plugin.clfx.metainfo.xml

# What an earlier version installed goes first, since it may have files that this one lacks.
install: all
	$(REMOVE_INSTALLED)
	install -D -m 755 -t "$(PROGRAM_FOLDER)" $(filter-out %.so,$(PROGRAMS))
	install -m 644 -t "$(PROGRAM_FOLDER)" $(filter %.so,$(PROGRAMS))
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(SHARE)/locale" "$(DESTDIR)$(MODULEDIR)"
	ln -sfnr "$(PROGRAM_FOLDER)/clfx" "$(DESTDIR)$(PREFIX)/bin/clfx"
	ln -sfnr "$(PROGRAM_FOLDER)/$(notdir $(MODULE))" "$(MODULE_LINK)"
	ln -sfnr "$(SHARE)/locale" "$(PROGRAM_FOLDER)/locale"
	$(if $(BUILT_PLUGIN),install -d "$(PLUGIN_FOLDER)")
	$(if $(BUILT_PLUGIN),ln -sfnr "$(PROGRAM_FOLDER)/$(notdir $(PLUGIN))" "$(PLUGIN_FOLDER)/clfx")
	for catalogue in $(CATALOGUES:$(BUILD)/%=%); do \
	  install -D -m 644 $(BUILD)/$$catalogue "$(SHARE)/$$catalogue" || exit; done
	install -D -m 644 -t "$(SHARE)/man/man1" data/clfx.1
	install -D -m 644 -t "$(SHARE)/metainfo" data/$(METAINFO)
	find $(wildcard README.md) docs examples -type f \
	  -exec install -D -m 644 {} "$(DESTDIR)$(DOCDIR)/{}" \;
	$(if $(BUILT_PLUGIN),$(if $(filter $(GIMP_LIBDIR)/plug-ins,$(PLUGINDIR)),, \
	  @echo "Add $(PLUGINDIR) to Edit > Preferences > Folders > Plug-ins in GIMP."))
	$(if $(filter $(GEGL_MODULES),$(MODULEDIR)),, \
	  @echo "GEGL does not search $(MODULEDIR). Link clfx.so from there into $(GEGL_MODULES).")

REMOVE_INSTALLED = rm -rf "$(PLUGIN_FOLDER)" "$(PROGRAM_FOLDER)" && \
  rm -f "$(DESTDIR)$(PREFIX)/bin/clfx" "$(MODULE_LINK)" "$(SHARE)/man/man1/clfx.1" \
  "$(SHARE)/metainfo/$(METAINFO)" "$(SHARE)"/locale/*/LC_MESSAGES/clfx.mo

uninstall:
	$(REMOVE_INSTALLED)
	rm -rf "$(DESTDIR)$(DOCDIR)"
