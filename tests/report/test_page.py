"""The HTML report, in a real browser."""

import os
import sys

import pytest
from playwright.sync_api import expect

from otw.testing import Sandbox
from support.browser import chromium
from support.reports import PaidJudge, past

MARKUP = "never </q></details><script>document.title='x'</script><img src=x> {{ 7*7 }} **b**"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("page")) as sandbox:
        PaidJudge(sandbox)
        past(sandbox, "tooling: pnpm here, not npm", days_ago=60, opening="chore with a Wombat")
        past(sandbox, "tooling: pnpm here, not npm", "format: 짧게 답해 줘 " + "w" * 300)
        past(sandbox, f"style: {MARKUP}", cwd=sandbox.folder / "a' onclick='b&amp;", days_ago=9)
        path = sandbox.folder / "report.html"
        path.touch(0o644)
        sandbox.run("report", "--html", path)
        yield path


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, report):
    """Fails the test if the page loads anything, breaks its own policy, or throws."""
    page, happened = browser.new_page(), []
    page.on("request", lambda request: happened.append(request.url))
    page.on("console", lambda message: happened.append(message.text))
    page.on("pageerror", happened.append)
    page.goto(report.as_uri())
    yield page
    page.close()
    assert happened == [report.as_uri()]


def quotes(page):
    return page.locator("details:visible")


@pytest.mark.skipif(sys.platform == "win32", reason="has no file modes")
def test_the_page_is_for_the_user_alone(report):
    assert os.stat(report).st_mode & 0o777 == 0o600


def test_markup_in_a_quote_or_a_project_stays_text(page):
    page.get_by_label("Project").select_option("a' onclick='b&amp;")
    expect(quotes(page).locator("q")).to_have_text([MARKUP])
    assert page.locator("img, [onclick]").count() == 0


def test_the_policy_stops_a_script_that_is_not_the_pages_own(browser, report):
    tampered = report.with_name("tampered.html")
    script = b"<script>document.title = 'ran'</script></body>"
    tampered.write_bytes(report.read_bytes().replace(b"</body>", script))
    page = browser.new_page()
    page.goto(tampered.as_uri())
    assert page.title().startswith("What you correct most")


def test_the_keyboard_finds_a_quote_by_its_context_and_opens_it(page):
    expect(quotes(page)).to_have_count(4)
    page.keyboard.press("/")
    page.keyboard.type("wombat PNPM")
    expect(page.get_by_role("status")).to_have_text("1 of 4 quotes")

    for _ in ("kind", "project", "host", "show all", "the quote"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")

    expect(page.get_by_text("chore with a Wombat")).to_be_visible()
    expect(quotes(page).locator("mark")).to_have_text("pnpm here, not npm")


def test_a_kind_or_a_habit_leads_to_its_quotes(page):
    expect(page.locator(".kinds b").first).to_have_text("tooling")
    page.locator(".kinds a", has_text="format").click()
    expect(quotes(page)).to_have_count(1)
    page.locator(".said a", has_text="pnpm").click()
    expect(quotes(page)).to_have_count(2)
    page.get_by_role("button", name="Show all").click()
    expect(quotes(page)).to_have_count(4)


def test_the_theme_follows_the_system_until_the_user_chooses(page):
    def background():
        return page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    dark = background()
    page.emulate_media(color_scheme="light")
    page.get_by_role("button", name="Dark").click()
    assert background() == dark != light


def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    for summary in page.locator("summary").all():
        summary.click()
    assert page.locator("html").evaluate("html => html.scrollWidth") <= 320
