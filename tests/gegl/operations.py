"""A step that visibly changes a scene, for each operation but clfx:recipe."""

from support.gegl import guide_of
from tests.parity.cases import NAMES, busy

OPTIONALLY_GUIDED = [name for name in NAMES if guide_of(name) and not guide_of(name)["required"]]
EVERY_OPERATION = [*map(busy, NAMES), *(busy(name, guide="photo") for name in OPTIONALLY_GUIDED)]
