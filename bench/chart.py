"""Draws the ratios that versus_opencv measured as an SVG bar chart.

python3 bench/chart.py TITLE RESULTS.json [TITLE RESULTS.json ...] > chart.svg

Each file is what versus_opencv writes for --benchmark_out, and becomes a panel with its own scale.
"""

import json
import sys
from html import escape
from pathlib import Path
from typing import NamedTuple

WIDTH = 720
MARGIN = 16
LABEL_WIDTH = 200
LONGEST_BAR = 320
LINE = 26


class Row(NamedTuple):
    cascade: str
    ours_ms: float
    opencv_ms: float

    @property
    def ratio(self) -> float:
        return self.opencv_ms / self.ours_ms


def read_rows(path: Path) -> list[Row]:
    runs = json.loads(path.read_text())["benchmarks"]
    return [Row(run["name"].split("/")[0], run["real_time"], run["opencv_ms"]) for run in runs]


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def panel(title: str, rows: list[Row], top: int) -> list[str]:
    shapes = [text(MARGIN, top + LINE, title, 'font-weight="bold"')]
    scale = LONGEST_BAR / max(row.ratio for row in rows)
    for line, row in enumerate(rows, start=2):
        y = top + line * LINE
        length = row.ratio * scale
        times = f"{row.ours_ms:.3g} ms vs {row.opencv_ms:.0f} ms"
        shapes += [
            text(LABEL_WIDTH - 8, y, row.cascade, 'text-anchor="end"'),
            f'<rect x="{LABEL_WIDTH}" y="{y - 14}" width="{length:.0f}" height="18" fill="#2a6fbb"/>',
            text(LABEL_WIDTH + length + 8, y, f"{row.ratio:.0f}x", 'font-weight="bold"'),
            text(WIDTH - MARGIN, y, times, 'text-anchor="end" fill="#59636e"'),
        ]
    return shapes


def chart(panels: list[tuple[str, list[Row]]]) -> str:
    shapes: list[str] = []
    height = 0
    for title, rows in panels:
        shapes += panel(title, rows, height)
        height += (len(rows) + 1) * LINE + MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
            ' font-family="sans-serif" font-size="13" fill="#1f2328">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>",
        ]
    )


if __name__ == "__main__":
    titles, files = sys.argv[1::2], sys.argv[2::2]
    if not files or len(titles) != len(files):
        sys.exit(__doc__)
    print(chart([(title, read_rows(Path(file))) for title, file in zip(titles, files, strict=True)]))
