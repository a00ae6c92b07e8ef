# The generated parts of docs/. They are committed, and a test holds the page to the declarations.
.PHONY: docs docs-pictures docs-chart

docs: $(BUILD)/recipe-driver
	BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) tools/filter_reference.py docs/filters.md

# It also needs the programs `gegl` and `gmic`.
docs-pictures: all model drivers $(BUILD)/clfx-test $(BUILD)/libui-probe.so
	tools/ensure-packages pictures
	BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) tools/filter_pictures.py docs/pictures
	BUILD=$(BUILD) PYTHONPATH=tests:. $(PYTHON) tools/peer_pictures.py docs/pictures
	BUILD=$(BUILD) PYTHONPATH=tests:. $(PYTHON) tools/dialog_picture.py docs/pictures/dialog.jpg
	BUILD=$(BUILD) PYTHONPATH=tests:. $(PYTHON) tools/object_pictures.py docs/pictures

docs-chart:
	$(PYTHON) bench/chart.py docs/performance.md docs/pictures/speed.png
