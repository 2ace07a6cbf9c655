"""Draws the server CPU per decision of the rows that saturate a server."""

from collections.abc import Iterable

from .table import Row, seconds_text

WORK = {"call": "one call", "batch": "batch of 100"}
QUESTIONS = {"gate": "Remediation gate", "mcm": "MCM replicas", "phase": "Machine phase"}
CONTENDERS = {
    "kverdict": ("kverdict over gRPC", "#1a66c2"),
    "http-proto": ("kverdict, HTTP and protobuf", "#1a66c2"),
    "http-json": ("kverdict, HTTP and JSON", "#1a66c2"),
    "grpc-go": ("grpc-go", "#c98a1b"),
    "opa": ("OPA", "#8a9099"),
}
WIDTH, LEFT, RIGHT, LINE = 760, 250, 70, 22


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{words}</text>'


def draw(rows: Iterable[Row]) -> str:
    """Needs every row of a whole run."""
    cpu = {row.name: row.median("CPU") for row in rows if row.name.startswith(tuple(WORK))}
    scale = (WIDTH - LEFT - RIGHT) / max(cpu.values())
    bold = ' font-weight="bold"'
    parts = [_text(16, 28, "Server CPU per decision (less is better)", f'{bold} font-size="16"')]
    y = 36
    for question, title in QUESTIONS.items():
        y += LINE + 6
        parts.append(_text(16, y, title, bold))
        for work, work_words in WORK.items():
            for contender, (name, colour) in CONTENDERS.items():
                if (seconds := cpu.get(f"{work}/{question}/{contender}")) is None:
                    continue
                y += LINE
                bar = f'x="{LEFT}" y="{y - 13}" width="{seconds * scale:.1f}" height="16"'
                parts += [
                    _text(LEFT - 8, y, f"{name}, {work_words}", ' text-anchor="end"'),
                    f'<rect {bar} fill="{colour}"/>',
                    _text(LEFT + seconds * scale + 6, y, seconds_text(seconds)),
                ]
    size = f'width="{WIDTH}" height="{y + LINE}"'
    style = 'font-family="sans-serif" font-size="13" fill="#1f2328"'
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>',
        f'<rect {size} fill="#fff"/>',
    ]
    return "\n".join([*head, *parts, "</svg>\n"])
