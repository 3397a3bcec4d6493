"""Redraw docs/images/page.png from `otw ui --example`. It needs `chromium` on the PATH."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))

from otw.testing import Sandbox  # noqa: E402
from support.browser import chromium, serving  # noqa: E402

with Sandbox() as box, serving(box, "--no-open", "--example") as url, chromium() as browser:
    page = browser.new_page(viewport={"width": 1200, "height": 860}, device_scale_factor=1.5)
    page.goto(f"{url}?order=often")
    page.screenshot(path=ROOT / "docs/images/page.png")
