# What the tests and the benchmark need of select-object's model. No other target fetches it.
.PHONY: model torch onnx
# Another Debian's root sees this checkout's copy.
MODEL := $(abspath $(firstword $(wildcard build/model build/ci/model) $(BUILD)/model))
export CLFX_TEST_MODEL := $(MODEL)

model: $(COMMAND) $(BLAS_MODULE)
	CLFX_MODEL_FOLDER=$(MODEL) $(COMMAND) --get-model --quiet

# PyTorch takes several gigabytes. One slow test needs it, and the export of the benchmark's peer.
TORCH := $(BUILD)/torch
torch:
	tools/ensure-packages venv
	test -x $(TORCH)/bin/pip || $(PYTHON) -m venv $(TORCH)
	$(TORCH)/bin/pip install --quiet --no-compile --requirement .ci/torch-requirements.txt

onnx: torch model
	mkdir -p $(TORCH)/onnx
	CLFX_MODEL_FOLDER=$(MODEL) PYTHONPATH=tests $(TORCH)/bin/python bench/onnx_peer.py $(TORCH)/onnx
