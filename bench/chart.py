"""Draws the ratios that versus_opencv measured as an SVG bar chart.

python3 bench/chart.py TITLE RESULTS.json [TITLE RESULTS.json ...] > chart.svg

Each file is what versus_opencv writes for --benchmark_out, and becomes a panel with its own scale.
"""

import json
import sys
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

if __name__ == "__main__":
    titles, files = sys.argv[1::2], sys.argv[2::2]
    if not files or len(titles) != len(files):
        sys.exit(__doc__)
    panels = [json.loads(Path(file).read_text())["benchmarks"] for file in files]
    heights = [len(runs) + 1.5 for runs in panels]
    figure = Figure(figsize=(7.5, 0.27 * sum(heights)), layout="constrained")
    column = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, title, runs in zip(column, titles, panels, strict=True):
        ratios = [run["opencv_ms"] / run["real_time"] for run in runs]
        times = [f"{run['real_time']:.3g} ms vs {run['opencv_ms']:.0f} ms" for run in runs]
        bars = axes.barh([run["name"].split("/")[0] for run in runs], ratios, color="#2a6fbb")
        axes.bar_label(bars, [f"{x:.0f}x ({time})" for x, time in zip(ratios, times, strict=True)], padding=6)
        axes.set_title(title, loc="left", fontweight="bold")
        axes.set(xlim=(0, 1.6 * max(ratios)), xticks=[], frame_on=False)
        axes.tick_params(left=False)
        axes.invert_yaxis()
    with mpl.rc_context({"svg.fonttype": "none"}):
        figure.savefig(sys.stdout, format="svg", metadata={"Date": None})
