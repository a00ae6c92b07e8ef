"""SAM 2.1 tiny in ONNX Runtime. It runs in the environment that `make torch` installs.

onnx_peer.py FOLDER         exports the network there
onnx_peer.py FOLDER FILE    for each line of input, prints the ms to the first mask of the
                            picture in FILE (NumPy's format), and to a further one
"""

import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import PIL.Image

POINTS, LABELS = np.float32([[[[512, 512], [563, 614]]]]), np.int64([[[1, 1]]])


def export(folder: Path) -> None:
    import torch

    from support.in_transformers import load

    class Encoder(torch.nn.Module):
        def forward(self, pixels: Any) -> Any:
            return self.sam.get_image_embeddings(pixels)

    class Decoder(torch.nn.Module):
        def forward(self, fine: Any, medium: Any, coarse: Any, points: Any, labels: Any) -> Any:
            features = [fine, medium, coarse]
            found = self.sam(image_embeddings=features, input_points=points, input_labels=labels)
            return found.pred_masks

    encoder, decoder, pixels = Encoder().eval(), Decoder().eval(), torch.zeros(1, 3, 1024, 1024)
    encoder.sam = decoder.sam = load()
    prompts = (*encoder(pixels), torch.tensor(POINTS), torch.tensor(LABELS))
    torch.onnx.export(encoder, (pixels,), folder / "encoder.onnx")
    torch.onnx.export(decoder, prompts, folder / "decoder.onnx")


def serve(folder: Path, picture: np.ndarray) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    encoder, decoder = (
        onnxruntime.InferenceSession(folder / f"{name}.onnx", options)
        for name in ("encoder", "decoder")
    )
    names, image = [each.name for each in decoder.get_inputs()], PIL.Image.fromarray(picture)
    for _ in sys.stdin:
        times = [time.perf_counter()]
        square = np.asarray(image.resize((1024, 1024), PIL.Image.Resampling.BILINEAR), np.float32)
        scaled = (square - np.float32([124, 116, 104])) / np.float32([58, 57, 57])
        features = encoder.run(None, {"pixels": scaled.transpose(2, 0, 1)[None].copy()})
        for _click in range(2):
            decoder.run(None, dict(zip(names, [*features, POINTS, LABELS], strict=True)))
            times.append(time.perf_counter())
        print("", *(1000 * np.diff(times)), sep="\t", flush=True)


if __name__ == "__main__":
    if len(sys.argv) == 2:
        export(Path(sys.argv[1]))
    else:
        serve(Path(sys.argv[1]), np.load(sys.argv[2]))
