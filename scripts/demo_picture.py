"""Draw docs/images/demo.svg from a real run of `otw demo`."""

import html
import re
import sys
from pathlib import Path

from click.testing import CliRunner

from otw.cli import otw

COLUMNS = 96
CELL_WIDTH, LINE_HEIGHT, PADDING = 7.85, 19, 18
STYLES = {
    "1": 'font-weight="bold" fill="#ffffff"',
    "2": 'fill="#8b949e"',
    "32": 'fill="#7ee787"',
    "33": 'fill="#e3b341"',
    "34": 'fill="#79c0ff"',
}


def spans(line: str) -> str:
    styled = re.compile(r"\x1b\[(\d+)m(.*?)\x1b\[0m")
    return styled.sub(lambda m: f"<tspan {STYLES[m[1]]}>{m[2]}</tspan>", html.escape(line))


def main() -> None:
    run = CliRunner(env={"COLUMNS": str(COLUMNS)}).invoke(otw, ["demo"], color=True)
    if run.exit_code:
        sys.exit(f"otw demo failed: {run.exception}")
    lines = ["$ otw demo", *run.stdout.splitlines()[:-2]]
    width = round(COLUMNS * CELL_WIDTH) + 2 * PADDING
    height = len(lines) * LINE_HEIGHT + 2 * PADDING
    rows = "\n".join(
        f'<text x="{PADDING}" y="{PADDING + 14 + row * LINE_HEIGHT}" xml:space="preserve">'
        f"{spans(line)}</text>"
        for row, line in enumerate(lines)
    )
    Path(__file__).parent.with_name("docs").joinpath("images", "demo.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" fill="#e6edf3"'
        ' font-family="ui-monospace, Menlo, Consolas, monospace" font-size="13">\n'
        f'<rect width="100%" height="100%" rx="8" fill="#0d1117"/>\n{rows}\n</svg>\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
