# Translations. `make` compiles them; `make update-po` merges the sources' strings into them.
LANGUAGES := $(basename $(notdir $(wildcard po/*.po)))
CATALOGUES := $(LANGUAGES:%=$(BUILD)/locale/%/LC_MESSAGES/clfx.mo)
TRANSLATED_SOURCES = $(sort $(shell find kernels plugin ui -name '*.[ch]'))
POT ?= po/clfx.pot

.PHONY: catalogues update-pot update-po
all: catalogues
catalogues: $(CATALOGUES)

$(BUILD)/locale/%/LC_MESSAGES/clfx.mo: po/%.po
	@mkdir -p $(@D)
	msgfmt --check --output-file=$@ $<

# Without line numbers or a date, the template changes only when a string does.
update-pot:
	xgettext --from-code=UTF-8 --keyword=_ --keyword=N_ --keyword=C_:1c,2 --keyword=NC_:1c,2 \
	  --keyword=g_dngettext:2,3 --add-comments=Translators --add-location=file \
	  --package-name=clfx --foreign-user --output=$(POT) $(TRANSLATED_SOURCES)
	sed -i '/^"POT-Creation-Date:/d' $(POT)

update-po: update-pot
	for language in $(LANGUAGES); do \
	  msgmerge --quiet --no-wrap --update --backup=none --previous po/$$language.po $(POT) || exit; done
