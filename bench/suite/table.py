"""Rows, their targets, and the table that shows both."""

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

MIB = 1 << 20

# One round of one row. Its keys are among those of FORMATS.
Sample = dict[str, float]


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def seconds_text(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{_figure(seconds * scale)} {unit}"


FORMATS: dict[str, Callable[[float], str]] = {
    "CPU": seconds_text,
    "per second": _figure,
    "p50": seconds_text,
    "p99": seconds_text,
    "memory": lambda size: f"{size / MIB:.0f} MiB",
}


@dataclass(eq=False)
class Row:
    """One contender at one piece of work."""

    name: str
    measure: Callable[[], Sample]
    targets: list["Target"] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)

    def median(self, column: str) -> float:
        return statistics.median(sample[column] for sample in self.samples)


@dataclass(frozen=True)
class Target:
    """A bound on `column` of a row over that of `base`, or over `base_value`."""

    column: str
    words: str  # With {} for the ratio.
    base: Row | None = None
    base_value: Callable[[], float] = lambda: 1
    at_most: float | None = None
    at_least: float | None = None
    # For a base that runs next to the row: the host's speed drifts less within a round.
    by_round: bool = False

    def ratio(self, row: Row) -> float:
        if self.base is None:
            return row.median(self.column) / self.base_value()
        if not self.by_round:
            return row.median(self.column) / self.base.median(self.column)
        rounds = zip(row.samples, self.base.samples, strict=True)
        return statistics.median(own[self.column] / base[self.column] for own, base in rounds)

    def text(self, row: Row) -> str:
        ratio = self.ratio(row)
        words = self.words.format(_figure(ratio))
        if self.at_most is not None:
            return f"{words}: {_verdict(ratio <= self.at_most)} ≤ {self.at_most:g}"
        if self.at_least is not None:
            return f"{words}: {_verdict(ratio >= self.at_least)} ≥ {self.at_least:g}"
        return words


def _verdict(met: bool) -> str:
    return "meets" if met else "MISSES"


def render(rows: Iterable[Row]) -> str:
    """Markdown that also reads well in a terminal."""
    lines = [["row", *FORMATS, "ratio and target"]]
    for row in rows:
        measured = row.samples[0]
        figures = [
            text(row.median(key)) if key in measured else "" for key, text in FORMATS.items()
        ]
        lines.append([row.name, *figures, "; ".join(target.text(row) for target in row.targets)])
    name_width, *widths, _ = (max(map(len, column)) for column in zip(*lines, strict=True))
    lines.insert(1, ["-" * name_width, *(":".rjust(width, "-") for width in widths), "---"])
    return "\n".join(
        f"| {' | '.join([name.ljust(name_width), *map(str.rjust, figures, widths), targets])} |"
        for name, *figures, targets in lines
    )
