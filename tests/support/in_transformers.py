"""SAM 2.1 tiny in transformers. It runs in the environment that `make torch` installs.

As a program it reads [[path, points, exclude, box], ...] as JSON, and saves to the file given the
network's four masks for each, as bits.
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import torch
from safetensors.torch import load_file
from transformers import Sam2Config, Sam2ImageProcessor, Sam2Model

SIDE = 1024


def load():
    """The default configuration is the tiny model's. The file also has the weights for video."""
    model = Sam2Model(Sam2Config()).eval().requires_grad_(False)
    path = Path(os.environ["CLFX_MODEL_FOLDER"], "sam2.1-hiera-tiny.safetensors")
    assert not model.load_state_dict(load_file(path), strict=False).missing_keys
    model.mask_decoder.dynamic_multimask_via_stability = False
    return model


def masks(model, path, points, exclude, box):
    # In floats, as clfx resizes: rounding to 8 bits there can move a vague mask by a quarter.
    pixels = np.asarray(PIL.Image.open(path).convert("RGB"), np.float32)
    picture = Sam2ImageProcessor()(pixels, return_tensors="pt")
    prompts = {"image_embeddings": model.get_image_embeddings(picture["pixel_values"])}
    if points or exclude:
        prompts["input_points"] = SIDE * torch.tensor([[points + exclude]])
        prompts["input_labels"] = torch.tensor([[[1] * len(points) + [0] * len(exclude)]])
    if box:
        prompts["input_boxes"] = SIDE * torch.tensor([[box]])
    found = [model(**prompts, multimask_output=many).pred_masks[0, 0] for many in (False, True)]
    return np.packbits(np.concatenate(found) > 0, axis=-1)


if __name__ == "__main__":
    sam = load()
    np.savez_compressed(sys.argv[1], [masks(sam, *case) for case in json.load(sys.stdin)])
