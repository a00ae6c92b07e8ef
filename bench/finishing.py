"""A finishing chain in plain GEGL on the CPU, beside GEGL's nearest operations in a row."""

from collections.abc import Iterator
from pathlib import Path

from bench.in_gegl import MERGE, ROOMY, merge
from bench.operations import FINISHING, Operation
from bench.pictures import HEIGHT, WIDTH, photograph
from bench.report import Row, Table, ahead, medians, within
from support.gegl import Gegl
from support.images import Image

# GEGL has no curves in colour and no look. Levels, which is less work, stands in for the first.
NEAREST = (
    Operation("gegl:exposure", {"exposure": 0.3}),
    Operation("gegl:levels", {"in-low": 0.02}),
    Operation("gegl:hue-chroma", {"chroma": 10}),
    Operation("gegl:vignette"),
    Operation("gegl:noise-rgb"),
)


def tables(folder: Path, runs: int) -> Iterator[Table]:
    with Gegl(folder / "finishing", "cpu", ROOMY) as gegl:
        gegl.node("gegl:over", Image(photograph()))
        nearest = [merge(gegl, each, MERGE, []) for each in NEAREST]
        timers = {
            name: merge(gegl, Operation(f"clfx:{name}"), MERGE, [])
            for name in ("dehaze", "local-contrast")
        }
        timers["chain"] = merge(gegl, Operation("clfx:recipe", {"recipe": FINISHING}), MERGE, [])
        times = medians(timers | {"GEGL": lambda: sum(each() for each in nearest)}, runs)
    chain = {"clfx": times["chain"], "beside": times["GEGL"]}
    haze = {"clfx": times["dehaze"], "beside": times["local-contrast"]}
    yield Table(
        f"Finishing in GEGL, {WIDTH}×{HEIGHT}, on the CPU",
        [
            Row(
                "six point steps", chain, [ahead(chain["clfx"], chain["beside"], "GEGL's five", 8)]
            ),
            Row("dehaze", haze, [within(haze["clfx"], haze["beside"], "local-contrast", 1)]),
        ],
    )
