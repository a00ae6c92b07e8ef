"""The benchmark: `make bench`. It prints Markdown; docs/performance.md has the method."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import (
    finishing,
    folders,
    healing,
    in_gegl,
    painting,
    restoration,
    selecting,
    warm_device,
)
from bench.engine_alone import EngineBench
from bench.in_gimp import GimpBench
from bench.in_gimp3 import Gimp3Bench
from bench.pictures import HEIGHT, WIDTH, photograph
from bench.report import Row, Table, at_most
from support.programs import BUILD, has_gimp_3

CPU_PARTS = ["cpu-gimp", "cpu-engine", "cpu-growth", "cpu-scale", "cpu-preview"]
CPU_PARTS += ["cpu-blurs", "cpu-folders", "cpu-quality", "cpu-painting", "cpu-finishing"]
CPU_PARTS += ["cpu-healing", "cpu-healing-quality", "cpu-selecting"]
GPU_PARTS = ["gpu-gimp", "gpu-engine", "gpu-preview", "gpu-start", "gpu-blurs"]
GPU_PARTS += ["gpu-images", "gpu-gegl", "gpu-healing", "gpu-selecting"]
# A system has one GIMP. `tools/in-debian` gives the other.
if has_gimp_3():
    CPU_PARTS = ["cpu-gimp3", "cpu-engine", "cpu-growth"]
    GPU_PARTS = ["gpu-gimp3", "gpu-engine"]
SETTLED_MS = {"denoise": 50, "lens-blur with a depth map": 33}
DEPTHS = ["8-bit", "16-bit", "float"]


def preview(folder: Path, device: str) -> Iterator[Table]:
    path = folder / "photograph.ppm"
    path.write_bytes(f"P6 {WIDTH} {HEIGHT} 255\n".encode() + photograph().tobytes())
    environment = os.environ | {"CLFX_DEVICE": device}
    said = subprocess.check_output([BUILD / "bench/preview", path], env=environment, text=True)
    table = Table("")
    for name, first, settled, used in (line.split("\t") for line in said.splitlines()):
        assert used.startswith(device), used
        limit = SETTLED_MS.get(name, 16)
        target = at_most(float(first), 50) if device == "cpu" else at_most(float(settled), limit)
        times = {"first frame": float(first), "settled": float(settled)}
        table.rows.append(Row(name, times, [target]))
        table.title = f"Preview, 1920×1080 at 100%, {used}"
    yield table


def has_gpu() -> bool:
    """An OpenCL device that is only the processor, such as PoCL's, does not count."""
    said = subprocess.check_output([BUILD / "clfx", "--devices"], text=True)
    return "GPU" in said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=CPU_PARTS + GPU_PARTS)
    parser.add_argument("--depths", nargs="+", choices=DEPTHS, default=DEPTHS)
    parser.add_argument("--only", default="", help="the jobs whose name contains this")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument(
        "--noisy",
        type=Path,
        nargs="+",
        default=[],
        metavar="FOLDER",
        help="real noise: each NAME_real.EXT beside its clean NAME_mean.EXT, as in the PolyU set",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="clfx-bench-") as name:
        folder = Path(name)
        common = (folder, options.runs, options.only, not options.no_peers)
        parts: dict[str, Callable[[], Iterator[Table]]] = {
            "cpu-gimp": lambda: GimpBench(*common, "cpu").tables(options.depths),
            "cpu-gimp3": Gimp3Bench(*common, "cpu").tables,
            "cpu-engine": EngineBench(*common).on_cpu,
            "cpu-growth": EngineBench(*common).growth,
            "cpu-scale": GimpBench(*common, "cpu").scale,
            "cpu-preview": lambda: preview(folder, "cpu"),
            "cpu-blurs": GimpBench(*common, "cpu").blurs,
            "cpu-folders": lambda: folders.tables(folder, options.runs),
            "cpu-quality": lambda: restoration.tables(not options.no_peers, options.noisy),
            "cpu-painting": lambda: painting.tables(folder, options.runs),
            "cpu-finishing": lambda: finishing.tables(folder, options.runs),
            "cpu-healing": lambda: healing.speed(EngineBench(*common), False),
            "cpu-healing-quality": lambda: healing.quality(folder),
            "gpu-healing": lambda: healing.speed(EngineBench(*common), True),
            "cpu-selecting": lambda: selecting.tables(folder, options.runs, common[3], "cpu"),
            "gpu-selecting": lambda: selecting.tables(folder, options.runs, common[3], "opencl"),
            "gpu-blurs": GimpBench(*common, "opencl").blurs,
            "gpu-images": EngineBench(*common).image_objects,
            "gpu-gimp": lambda: GimpBench(*common, "opencl").tables(options.depths),
            "gpu-gimp3": Gimp3Bench(*common, "opencl").tables,
            "gpu-gegl": lambda: in_gegl.tables(*common),
            "gpu-engine": EngineBench(*common).on_device,
            "gpu-preview": lambda: preview(folder, "opencl"),
            "gpu-start": lambda: warm_device.tables(folder, options.runs),
        }
        for part in options.parts or CPU_PARTS + (GPU_PARTS if has_gpu() else []):
            for table in parts[part]():
                print(table.markdown(), flush=True)


if __name__ == "__main__":
    main()
