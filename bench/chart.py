#!/usr/bin/env python3
"""Draws the speed-ups that compare.py printed as an SVG chart, with a panel for each run.

    chart.py 'One CPU core' docs/performance.md 'One GPU' docs/performance-gpu.md > docs/speedup.svg

A run is the first Markdown table in a file that has the columns Problem, Degree and Speed-up.
"""

import html
import itertools
import math
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

WIDTH, PANEL_HEIGHT = 760, 250
LEFT, RIGHT, TOP, BOTTOM = 44, 12, 48, 48
COLOURS = ["#2f6fba", "#d9822b", "#3a9a6b", "#8d62b8", "#c2504d", "#6c7a89"]
PROBLEMS = {"bp1": "mass", "bp2": "vector mass", "bp3": "Poisson", "bp4": "vector Poisson", "bp5": "collocated Poisson"}


class Cell(NamedTuple):
    problem: str
    degree: str
    speedup: float


def read_cells(path: str) -> list[Cell]:
    for is_table, lines in itertools.groupby(Path(path).read_text().splitlines(), lambda line: line.startswith("|")):
        header, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
        if is_table and {"Problem", "Degree", "Speed-up"} <= set(header):
            records = (dict(zip(header, row)) for row in rows[1:])
            return [Cell(r["Problem"].lower(), r["Degree"], float(r["Speed-up"].rstrip("×"))) for r in records]
    sys.exit(f"{path} has no table with the columns Problem, Degree and Speed-up")


def text(x: float, y: float, content: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{html.escape(content)}</text>'


def panel(title: str, cells: list[Cell]) -> Iterator[str]:
    groups = [(problem, list(group)) for problem, group in itertools.groupby(cells, lambda cell: cell.problem)]
    highest, floor = max(1.0, *(cell.speedup for cell in cells)), PANEL_HEIGHT - BOTTOM
    pitch = (WIDTH - LEFT - RIGHT) / (len(cells) + len(groups) - 1)

    def level(speedup: float) -> float:
        return floor - (floor - TOP) * speedup / highest

    mean = statistics.geometric_mean(cell.speedup for cell in cells)
    yield text(LEFT, 22, f"{title}: {mean:.1f}× libCEED's speed, in geometric mean", "start", 'font-size="14" font-weight="600"')
    for tick in range(0, int(highest) + 1, math.ceil(highest / 6)):
        yield f'<path d="M{LEFT} {level(tick):.1f}H{WIDTH - RIGHT}" stroke="#e3e6ea"/>'
        yield text(LEFT - 6, level(tick) + 4, f"{tick}×", "end")

    yield text(LEFT - 2, floor + 16, "degree", "end")
    x = float(LEFT)
    for (problem, group), colour in zip(groups, itertools.cycle(COLOURS)):
        name = f"{problem.upper()}, {PROBLEMS[problem]}" if problem in PROBLEMS else problem.upper()
        yield text(x + pitch * len(group) / 2, floor + 34, name)
        for cell in group:
            top = level(cell.speedup)
            yield f'<path d="M{x + 0.1 * pitch:.1f} {floor}V{top:.1f}h{0.8 * pitch:.1f}V{floor}z" fill="{colour}"/>'
            yield text(x + pitch / 2, top - 4, f"{cell.speedup:.1f}")
            yield text(x + pitch / 2, floor + 16, cell.degree)
            x += pitch
        x += pitch
    yield f'<path d="M{LEFT} {level(1):.1f}H{WIDTH - RIGHT}" stroke="#24292f" stroke-dasharray="4 3"/>'
    yield text(WIDTH - RIGHT, 22, "- - libCEED", "end")


def main() -> None:
    titles, paths = sys.argv[1::2], sys.argv[2::2]
    if not titles or len(titles) != len(paths):
        sys.exit(__doc__)
    size = f'width="{WIDTH}" height="{PANEL_HEIGHT * len(paths)}"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11" fill="#24292f">')
    print(f'<title>Speed-up over libCEED</title><rect {size} fill="#fff"/>')
    for i, (title, path) in enumerate(zip(titles, paths)):
        print(f'<g transform="translate(0 {i * PANEL_HEIGHT})">', *panel(title, read_cells(path)), "</g>", sep="\n")
    print("</svg>")


if __name__ == "__main__":
    main()
