"""Colour spaces from their published primaries and curves: in float64, and as ICC profiles."""

import struct
from dataclasses import dataclass

import numpy as np

from support.images import to_linear, to_perceptual

D50, D65 = (0.3457, 0.3585), (0.3127, 0.3290)
ICC_WHITE = np.array([0.9642, 1, 0.8249])
BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
SRGB_PRIMARIES = ((0.64, 0.33), (0.3, 0.6), (0.15, 0.06))


def _xyz(x, y):
    return np.array([x / y, 1, (1 - x - y) / y])


def _fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


@dataclass(frozen=True)
class Space:
    primaries: tuple = SRGB_PRIMARIES
    white: tuple = D65
    gamma: float | tuple | None = None  # one, or one for each channel; None is the sRGB curve

    @property
    def to_xyz(self):
        """Adapted to D50."""
        columns = np.array([_xyz(*primary) for primary in self.primaries]).T
        columns = columns * np.linalg.solve(columns, _xyz(*self.white))
        cones = np.diag(BRADFORD @ ICC_WHITE / (BRADFORD @ _xyz(*self.white)))
        return np.linalg.inv(BRADFORD) @ cones @ BRADFORD @ columns

    def decode(self, v):
        return to_linear(v) if self.gamma is None else np.sign(v) * abs(v) ** np.array(self.gamma)

    def encode(self, v):
        if self.gamma is None:
            return to_perceptual(v)
        return np.sign(v) * abs(v) ** (1 / np.array(self.gamma))

    def from_srgb(self, v):
        return self.encode(to_linear(v) @ np.linalg.solve(self.to_xyz, SRGB.to_xyz).T)

    def to_srgb(self, v):
        return to_perceptual(self.decode(v) @ np.linalg.solve(SRGB.to_xyz, self.to_xyz).T)

    def _curve(self, channel, entries):
        if entries:
            ramp = np.linspace(0, 1, entries)[:, None] * np.ones(3)
            table = np.rint(self.decode(ramp)[:, channel] * 65535).astype(">u2")
            return b"curv\0\0\0\0" + struct.pack(">I", entries) + table.tobytes()
        if self.gamma is None:
            terms = _fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
            return b"para\0\0\0\0\0\3\0\0" + terms
        return b"para" + bytes(8) + _fixed(np.broadcast_to(self.gamma, 3)[channel])

    def _lookup_tables(self, entries):
        """Curves, then a cube of two points a side, which holds a matrix exactly."""
        curves = b"".join(self._curve(channel, entries)[12:] for channel in range(3))
        corners = np.array(list(np.ndindex(2, 2, 2))) @ self.to_xyz.T
        head = b"mft2\0\0\0\0\3\3\2\0" + _fixed(*np.eye(3).flat) + struct.pack(">HH", entries, 2)
        return (
            head + curves + np.rint(corners * 32768).astype(">u2").tobytes() + b"\0\0\xff\xff" * 3
        )

    def icc(self, grey=False, entries=0, lookup=False):
        """With `entries`, the curves are tables. With `lookup`, there is no matrix either."""
        name = b"Test space\0"
        tags = {
            b"desc": b"desc\0\0\0\0" + struct.pack(">I", len(name)) + name + bytes(78),
            b"wtpt": b"XYZ \0\0\0\0" + _fixed(*ICC_WHITE),
        }
        if grey:
            tags[b"kTRC"] = self._curve(0, entries)
        elif lookup:
            tags[b"A2B0"] = self._lookup_tables(entries)
        else:
            for channel, letter in enumerate((b"r", b"g", b"b")):
                tags[letter + b"XYZ"] = b"XYZ \0\0\0\0" + _fixed(*self.to_xyz[:, channel])
                tags[letter + b"TRC"] = self._curve(channel, entries)
        start, index, body = 132 + 12 * len(tags), struct.pack(">I", len(tags)), b""
        for signature, data in tags.items():
            index += signature + struct.pack(">II", start + len(body), len(data))
            body += data + bytes(-len(data) % 4)
        head = struct.pack(">I", start + len(body)) + bytes(4) + b"\2\x40\0\0mntr"
        head += (b"GRAY" if grey else b"RGB ") + b"XYZ " + bytes(12) + b"acsp"
        return (head.ljust(68, b"\0") + _fixed(*ICC_WHITE)).ljust(128, b"\0") + index + body


SRGB = Space()
ADOBE_RGB = Space(((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)), D65, 563 / 256)
PROPHOTO = Space(((0.7347, 0.2653), (0.1596, 0.8404), (0.0366, 0.0001)), D50, 1.8)
DISPLAY_P3 = Space(((0.68, 0.32), (0.265, 0.69), (0.15, 0.06)))
LINEAR_2020 = Space(((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)), D65, 1)
SPACES = {
    "srgb": SRGB,
    "adobe": ADOBE_RGB,
    "prophoto": PROPHOTO,
    "p3": DISPLAY_P3,
    "linear": LINEAR_2020,
}
