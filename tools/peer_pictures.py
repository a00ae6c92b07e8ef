"""Makes the pictures that show clfx beside GEGL and G'MIC, in the folder given."""

import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

from bench import healing
from support.degrading import camera_noise, soft_lens
from support.engine import BACK_ENDS, Engine
from support.files import read_image, write_image
from support.images import photograph, store
from support.libraries import ndimage
from support.programs import BUILD
from support.samples import landscape, motorcycle, true_disparity

GAP, CAPTION, QUALITY = 4, 20, 90


def run_all(folder: Path, pixels: np.ndarray, commands: dict[str, str]) -> dict[str, np.ndarray]:
    """Each command reads a.png and writes b.png."""
    write_image(folder / "a.png", pixels)
    panels = {"before": pixels}
    for caption, command in commands.items():
        subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
        result = read_image((folder / "b.png").rename(folder / "done.png"))[..., :3]
        panels[caption] = (result // (257 if result.itemsize == 2 else 1)).astype(np.uint8)
    return panels


def clfx(recipe: str) -> dict[str, str]:
    return {f"clfx {recipe.split()[0]}": f"'{BUILD}/clfx' -r '{recipe}' --to b.png a.png"}


def peers(operation: str, command: str) -> dict[str, str]:
    return {
        f"gegl:{operation.split()[0]}": f"gegl a.png -o b.png -- gegl:{operation}",
        f"G'MIC {command.split()[0]}": f"gmic a.png {command} cut 0,255 round output b.png",
    }


def captioned(panels: dict[str, np.ndarray], crop: tuple[slice, slice]) -> np.ndarray:
    parts = []
    for caption, pixels in panels.items():
        part = np.pad(pixels[crop], ((0, CAPTION), (0, GAP), (0, 0)), constant_values=255)
        place, font = (2, len(part) - 6), cv2.FONT_HERSHEY_SIMPLEX
        parts.append(cv2.putText(part, caption, place, font, 0.42, (0, 0, 0), 1, cv2.LINE_AA))
    return np.hstack(parts)[:, :-GAP]


def save(path: Path, pixels: np.ndarray) -> None:
    options = [cv2.IMWRITE_JPEG_QUALITY, QUALITY]
    path.write_bytes(cv2.imencode(".jpg", pixels[..., ::-1], options)[1])


def healed_holes(folder: Path) -> np.ndarray:
    engine, rows = Engine(BACK_ENDS["cpu"]), []
    trials = {trial.name: trial for trial in healing.held_out()}
    for trial in (trials[name] for name in ("life 1", "sunset 2", "sunset 3", "friends 3")):
        panels = {"the photograph": trial.truth, "the hole": trial.damaged()}
        panels["clfx heal"] = healing.by_clfx(engine, trial)
        panels["G'MIC inpaint_matchpatch"] = healing.by_gmic(folder, trial)[0]
        rows.append(captioned(panels, np.s_[140:360, 140:360]))
    engine.close()
    (folder / "b.png").unlink()
    return np.vstack(rows)


def depth_of_field(folder: Path) -> dict[str, np.ndarray]:
    disparity = true_disparity()
    known = ndimage.distance_transform_edt(~np.isfinite(disparity), return_indices=True)[1]
    write_image(folder / "depth.png", store(disparity[tuple(known)] / 64, "u16-perceptual").pixels)
    recipe = "lens-blur guide=depth.png radius=12 focus=0.76 focus-range=0.1 highlights=0.3"
    return run_all(folder, motorcycle().pixels, clfx(recipe))


def main(pictures: Path, folder: Path) -> None:
    face, cat, cup = (photograph(f"{n}.png").pixels for n in ("astronaut", "chelsea", "coffee"))
    for name, pixels, others, (top, left) in (
        (
            "denoise",
            camera_noise(face)[0],
            peers("denoise-dct sigma=12", "denoise 10,12"),
            (30, 120),
        ),
        (
            "deconvolve",
            soft_lens(cat),
            peers("unsharp-mask", "deblur_richardsonlucy 1,20"),
            (60, 110),
        ),
        (
            "local-contrast",
            cup,
            peers("shadows-highlights shadows=30", "normalize_local 2,6"),
            (130, 300),
        ),
    ):
        panels = run_all(folder, pixels, clfx(name) | others)
        save(
            pictures / f"{name}-peers.jpg",
            captioned(panels, np.s_[top : top + 210, left : left + 220]),
        )
    save(pictures / "heal-peers.jpg", healed_holes(folder))
    preset = {"Hazy landscape": f"'{BUILD}/clfx' -p 'Hazy landscape' --to b.png a.png"}
    save(
        pictures / "landscape.jpg",
        captioned(run_all(folder, landscape(630).pixels, preset), np.s_[:, :]),
    )
    save(pictures / "depth-of-field.jpg", captioned(depth_of_field(folder), np.s_[:, 90:720]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
