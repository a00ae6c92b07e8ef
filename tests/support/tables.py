"""Colour tables for tests, and the files that hold them."""

import numpy as np

from support.libraries import cv2
from support.reference_color import TABLES, Table, lattice


def wavy(side, **fields):
    """Far from linear in every cell, so that a wrong tetrahedron shows."""
    v = lattice(side)
    cube = 0.1 + 0.8 * v + 0.08 * np.sin(9 * v[..., [1, 2, 0]] * v[..., [2, 0, 1]] + 5 * v)
    return Table(cube.round(6), **fields)


def rows(table):
    """As files have them: the shaper, then the cube with red changing fastest."""
    cube = [] if table.cube is None else [table.cube.transpose(2, 1, 0, 3).reshape(-1, 3)]
    return np.vstack([*([] if table.shaper is None else [table.shaper]), *cube])


def cube_text(table):
    """In Adobe's dialect where a range differs by channel, and otherwise in Resolve's."""
    lines = ['TITLE "A test"']
    for name, part, ends in [
        ("1D", table.shaper, table.shaper_range),
        ("3D", table.cube, table.cube_range),
    ]:
        if part is None:
            continue
        lines.append(f"LUT_{name}_SIZE {len(part)}")
        if np.ndim(ends[0]):
            lines += [
                "DOMAIN_MIN {} {} {}".format(*ends[0]),
                "DOMAIN_MAX {} {} {}".format(*ends[1]),
            ]
        elif ends != (0, 1):
            lines.append("LUT_{}_INPUT_RANGE {} {}".format(name, *ends))
    return "\n".join([*lines, *("{:.6f} {:.6f} {:.6f}".format(*row) for row in rows(table))]) + "\n"


def save(table, path, bits=16):
    """As a Hald CLUT if the name ends in .png. Returns the text for `file=`."""
    if path.suffix == ".png":
        width, white = round(len(table.cube) ** 1.5), 2**bits - 1
        table = Table(np.rint(table.cube * white) / white)
        pixels = np.rint(rows(table) * white).astype(f"u{bits // 8}").reshape(width, width, 3)
        assert cv2.imwrite(str(path), pixels[..., ::-1])
    else:
        path.write_text(cube_text(table))
    TABLES[str(path)] = table
    return str(path)
