"""Figures and their targets, printed as Markdown tables."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Timer = Callable[[], float]  # does the work once, and returns its milliseconds
PATIENCE_MS = 4000  # what takes longer is timed once


def timer(work: Callable[[], object]) -> Timer:
    def measure() -> float:
        start = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - start)

    return measure


def medians(timers: Mapping[str, Timer], runs: int) -> dict[str, float]:
    """After one run to warm up. They take turns, so a change in the load falls on all alike."""
    first = {name: each() for name, each in timers.items()}
    again = {name: each for name, each in timers.items() if first[name] < PATIENCE_MS}
    rounds = [{name: each() for name, each in again.items()} for _ in range(runs)]
    return first | {name: statistics.median(times[name] for times in rounds) for name in again}


def milliseconds(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 3 else f"{value:.2f}"


def verdict(claim: str, holds: bool) -> str:
    return claim if holds else f"**missed:** {claim}"


def at_most(value: float, limit: float) -> str:
    return verdict(f"≤ {limit:,g} ms", value <= limit)


def within(value: float, other: float, name: str, factor: float) -> str:
    return verdict(f"{value / other:.2f}× {name} (≤ {factor:g})", value <= factor * other)


def ahead(value: float, other: float, name: str, factor: float) -> str:
    claim = f"{other / value:.1f}× as fast as {name} (≥ {factor:g})"
    return verdict(claim, other >= factor * value)


@dataclass
class Row:
    job: str
    times: dict[str, float]  # by column
    targets: list[str] = field(default_factory=list)


@dataclass
class Table:
    title: str
    rows: list[Row] = field(default_factory=list)
    unit: str = "ms"

    def markdown(self) -> str:
        columns = list(dict.fromkeys(name for row in self.rows for name in row.times))
        lines = [[self.unit, *columns, "Target"], ["---", *["--:"] * len(columns), "---"]]
        written = milliseconds if self.unit == "ms" else "{:.2f}".format
        for row in self.rows:
            cells = [written(row.times[name]) if name in row.times else "" for name in columns]
            lines.append([row.job, *cells, "; ".join(row.targets)])
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
