"""Draws the chart of docs/performance.md from that page's tables: `make docs-chart`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import matplotlib.pyplot as plt

PEERS = ["GIMP's own", "GEGL's own", "OpenCV", "libvips", "G'MIC", "FFmpeg", "OpenColorIO"]
PEERS += ["ONNX Runtime"]
AHEAD, BEHIND = "#2a7ab9", "#c8501e"

Lead = tuple[str, float]


def leads(section: str) -> Iterator[Lead]:
    """Each job of a table, with how many times as fast clfx is as the best peer."""
    rows = [line.strip("|").split("|") for line in section.splitlines() if line.startswith("|")]
    for row in rows[2:] if rows and rows[0][0].strip() == "ms" else ():
        cells = {name.strip(): cell.strip() for name, cell in zip(rows[0], row, strict=True)}
        times = {
            name: float(cells[name].replace(",", ""))
            for name in ("clfx", *PEERS)
            if cells.get(name)
        }
        ours = times.pop("clfx", None)
        if ours and times:
            best = min(times, key=lambda name: times[name])
            yield f"{cells['ms']} ({best})", times[best] / ours


def main(page: Path, picture: Path) -> None:
    sections = page.read_text().split("\n### ")[1:]
    tables = [(text.splitlines()[0], list(leads(text.split("\n## ")[0]))) for text in sections]
    tables = [(title, rows) for title, rows in tables if rows]
    heights = [len(rows) + 0.4 for _, rows in tables]
    figure, axes = plt.subplots(
        len(tables),
        sharex=True,
        height_ratios=heights,
        figsize=(8.5, 0.24 * sum(heights) + 0.4 * len(tables)),
        layout="constrained",
    )
    for plot, (title, rows) in zip(axes, tables, strict=True):
        names, ratios = zip(*rows, strict=True)
        colors = [AHEAD if ratio >= 1 else BEHIND for ratio in ratios]
        bars = plot.barh(names, [ratio - 1 for ratio in ratios], left=1, color=colors)
        plot.bar_label(bars, [f"{ratio:.1f}×" for ratio in ratios], padding=3)
        plot.set(xscale="log", xlim=(0.25, 200))
        plot.set_title(title, loc="left", fontsize="medium")
        plot.axvline(1, color="black", linewidth=0.8)
        plot.invert_yaxis()
    ticks = [0.5, 1, 2, 5, 10, 20, 50, 100]
    axes[-1].set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes[-1].set_xlabel("times as fast as the fastest peer")
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
