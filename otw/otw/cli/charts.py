"""Small charts for a terminal."""

import shutil
from collections.abc import Iterator, Mapping
from datetime import date

import click

from otw.cli.printing import dim
from otw_policies.weeks import Rate, halves

NARROWEST, WIDEST = 40, 100
CHART_ROWS = 4
AXIS_WIDTH = 6
WEEK_WIDTH = 4
_ACROSS = " ▏▎▍▌▋▊▉█"
_UP = " ▁▂▃▄▅▆▇█"


def page_width() -> int:
    return max(NARROWEST, min(WIDEST, shutil.get_terminal_size().columns - 1))


def bar(share: float, width: int) -> str:
    """Padded to `width`. Any share above nothing shows."""
    full, part = divmod(max(share > 0, round(min(1, share) * width * 8)), 8)
    return click.style(("█" * full + _ACROSS[part].strip()).ljust(width), fg="cyan")


def trend(weeks: Mapping[date, Rate], width: int) -> Iterator[str]:
    """A column for each of the latest weeks that fit, and a dot for one with no turns."""
    room = width - AXIS_WIDTH
    shown = list(weeks.items())[-(room // 2) :]
    step = min(WEEK_WIDTH, room // len(shown))
    rates = [rate.per_100 for _, rate in shown]
    top = max(rate or 0 for rate in rates) or 1
    heights = [max(bool(rate), round((rate or 0) / top * CHART_ROWS * 8)) for rate in rates]
    for row in reversed(range(CHART_ROWS)):
        cells = (_UP[max(0, min(8, height - 8 * row))] * (step - 1) for height in heights)
        label = f"{top:.0f} ┤" if row == CHART_ROWS - 1 else "│"
        yield dim(label.rjust(AXIS_WIDTH)) + click.style(" ".join(cells).rstrip(), fg="cyan")
    axis = "".join(("·" if rate is None else "─") * step for rate in rates)
    yield dim("0 └".rjust(AXIS_WIDTH) + axis)
    first, last = day(shown[0][0]), day(shown[-1][0])
    gap = len(axis) - len(first) - len(last)
    yield dim(" " * AXIS_WIDTH + first + (" " * gap + last if gap > 0 else ""))


def change(weeks: Mapping[date, Rate]) -> str:
    """The trend in a sentence, or nothing while there are too few turns to tell."""
    if not (both := halves(list(weeks.values()))):
        return ""
    earlier, later = both
    return f"{earlier.per_100} in the first half of these weeks, {later.per_100} in the second."


def day(when: date) -> str:
    return f"{when.day} {when:%b}"
