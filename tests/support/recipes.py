"""Steps as tests write them, and the product's own declarations and parsers."""

import functools
from dataclasses import dataclass

import numpy as np

from support.programs import BUILD, Driver, missing


@dataclass
class Step:
    filter: str
    settings: dict

    def __str__(self):
        words = [f"{key.replace('_', '-')}={_text(value)}" for key, value in self.settings.items()]
        return " ".join([self.filter, *words])


def step(name, **settings):
    """A colour is "#rrggbb", a matrix a name or an array, and `from` is spelled `from_`."""
    return Step(name, {key.rstrip("_"): value for key, value in settings.items()})


def _text(value):
    if isinstance(value, list | np.ndarray):
        return '"' + "; ".join(" ".join(repr(float(cell)) for cell in row) for row in value) + '"'
    return f'"{value}"' if " " in str(value) else str(value)


def as_list(steps):
    return [steps] if isinstance(steps, Step) else list(steps)


def recipe_text(steps):
    return " | ".join(str(each) for each in as_list(steps))


def _value(field):
    if not isinstance(field, dict):
        return field
    if "colors" in field:
        return np.array(field["colors"].split(), float).reshape(-1, 3).tolist()
    if "color" in field:
        return [float(word) for word in field["color"].split()]
    return np.array(field["cells"].split(), float).reshape(-1, field["width"]).tolist()


def steps_of(answer):
    """A dictionary per step: "filter", "enabled" and every parameter."""
    return [
        {key: _value(field) for key, field in each.items()} for each in answer["steps"].values()
    ]


class RecipeDriver(Driver):
    """Runs under AddressSanitizer where that build exists."""

    def __init__(self, cwd=None, **environment):
        built = [path for path in (BUILD / "asan", BUILD) if (path / "recipe-driver").exists()]
        if not built:
            missing(f"{BUILD}/recipe-driver; run make test-programs")
        super().__init__([built[0] / "recipe-driver"], environment, cwd=cwd)

    def parse(self, text):
        return steps_of(self.ask("parse", text))

    def matrix(self, text):
        return _value(self.ask("matrix", text))

    def load_matrix(self, path):
        return _value(self.ask("load-matrix", path))


@functools.cache
def declarations():
    """Each filter's declaration, by name. Empty if nothing is built, which one test reports."""
    if not (BUILD / "recipe-driver").exists():
        return {}
    with Driver([BUILD / "recipe-driver"]) as driver:
        return driver.ask("filters")
