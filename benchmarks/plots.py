"""Plots CPU time against N, with a panel for each row."""

import math
from pathlib import Path
from typing import Any

from matplotlib import ticker  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]
from matplotlib.lines import Line2D  # type: ignore[import]

from results import PLAIT, Measurement, Outcome, by_row, tool_names

COLUMNS = 3
STYLES: dict[str, dict[str, object]] = {
    PLAIT: {"color": "#0072b2", "marker": "o", "zorder": 3},
    "genmc": {"color": "#d55e00", "marker": "s"},
    "nidhugg": {"color": "#009e73", "marker": "D"},
}
STOPPED = {"marker": "^", "markersize": 7, "markerfacecolor": "white", "linestyle": ":"}
BUDGET = {"color": "0.45", "linewidth": 0.8, "linestyle": "--"}


def short(number: float, _position: int) -> str:
    for unit, suffix in ((10**6, "M"), (10**3, "k")):
        if number >= unit:
            return f"{number / unit:g}{suffix}"
    return f"{number:g}"


def draw_series(axes: Any, tool: str, runs: list[Measurement]) -> None:
    done = [run for run in runs if run.succeeded]
    axes.plot([run.n for run in done], [run.cpu_s for run in done], markersize=3.5, **STYLES[tool])
    for run in runs:
        if run.outcome == Outcome.OVER_BUDGET:
            ends = [*done[-1:], run]
            axes.plot([end.n for end in ends], [end.cpu_s for end in ends],
                      markevery=[len(ends) - 1], **{**STYLES[tool], **STOPPED})


def draw_panel(axes: Any, row: str, tools: dict[str, list[Measurement]]) -> None:
    for tool, runs in tools.items():
        draw_series(axes, tool, runs)
    axes.axhline(next(iter(tools.values()))[0].budget_s, **BUDGET)
    axes.set(xscale="log", yscale="log")
    axes.set_title(row, fontsize=10, loc="left")
    low, high = axes.get_xlim()
    marks = (1, 2, 5) if high / low < 150 else (1,)
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=marks))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(ticker.FuncFormatter(short))
        axis.set_minor_formatter(ticker.NullFormatter())
    axes.grid(color="0.92")
    axes.spines[["top", "right"]].set_visible(False)


def write_plot(path: Path, measurements: list[Measurement]) -> None:
    rows = by_row(measurements)
    columns = min(COLUMNS, len(rows))
    lines = math.ceil(len(rows) / columns)
    figure = Figure(figsize=(3.2 * COLUMNS, 2.4 * lines + 0.8), dpi=120)
    first = None
    for index, (row, tools) in enumerate(rows.items()):
        axes = figure.add_subplot(lines, columns, index + 1, sharey=first)
        first = first or axes
        draw_panel(axes, row, tools)
        if index % columns == 0:
            axes.set_ylabel("CPU seconds")
        if index + columns >= len(rows):
            axes.set_xlabel("N")
    keys = [Line2D([], [], label=tool, markersize=4, **STYLES[tool])
            for tool in tool_names(measurements)]
    keys.append(Line2D([], [], label="budget", **BUDGET))
    keys.append(Line2D([], [], label="stopped unfinished", color="0.3", **STOPPED))
    figure.legend(handles=keys, loc="upper center", ncol=len(keys), frameon=False)
    figure.tight_layout(rect=(0, 0, 1, 1 - 0.35 / figure.get_figheight()))
    figure.savefig(path)
