"""Each job of `otw ui`, in a real browser."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from support.browser import chromium, serving
from support.stores import files_containing

MARKUP = "never </q></textarea><script>document.title='x'</script><img src=x> {{ 7*7 }} `b`"
SCREENS = ("Habits", "Review", "Is it working?", "Activity", "Settings")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def opened(browser, url):
    """Fails the test if the page loads anything from elsewhere, breaks its policy, or throws."""
    page, wrong = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("request", lambda request: request.url.startswith(url) or wrong.append(request.url))
    page.on("response", lambda answer: answer.status < 500 or wrong.append(answer.url))
    page.on("console", lambda said: "Security Policy" in said.text and wrong.append(said.text))
    page.on("pageerror", wrong.append)
    page.goto(url)
    yield page
    page.close()
    assert wrong == []


@pytest.fixture
def page(browser, sandbox):
    with serving(sandbox) as url, opened(browser, url) as page:
        yield page


@pytest.fixture
def example(browser, sandbox):
    with serving(sandbox, "--no-open", "--example") as url, opened(browser, url) as page:
        yield page


def press(page, key):
    """Press a key that leads to another page."""
    with page.expect_event("load"):
        page.keyboard.press(key)


def click(page, name, role="button"):
    with page.expect_event("load"):
        page.get_by_role(role, name=name).first.click()


def go(page, screen):
    with page.expect_event("load"):
        page.get_by_label("Screens").get_by_role("link", name=screen).click()


def open_habit(page, words):
    go(page, "Habits")
    click(page, words, "link")


def test_an_empty_store_says_what_to_do_and_takes_a_first_habit(page, sandbox):
    hints = ("otw adopt", "Nothing is waiting", "otw install", "No prompts yet", "none is wired")
    for screen, hint in reversed(list(zip(SCREENS, hints, strict=True))):
        go(page, screen)
        expect(page.locator("main")).to_contain_text(hint)
    assert not (sandbox.home / "otw.db").exists()

    page.keyboard.press("n")
    page.keyboard.type("never run quokkapm")
    press(page, "Control+Enter")
    assert "never run quokkapm" in sandbox.call("quokkapm install")

    press(page, "u")
    expect(page.locator("main")).to_contain_text("It has none yet")
    assert files_containing(sandbox.home, "never run quokkapm") == []


def test_habits_are_found_changed_together_and_forgotten(page, sandbox):
    for words in ("never run quokkapm", "wombats want short answers", MARKUP):
        sandbox.run("add", words)
    page.reload()
    quotes = page.locator(".rows q")
    expect(quotes.first).to_have_text(MARKUP)
    page.get_by_label("State", exact=True).select_option("reminder")
    page.get_by_label("Search").fill("WOMBAT")
    expect(quotes).to_have_text(["wombats want short answers"])

    go(page, "Habits")
    page.get_by_label("Select all").check()
    click(page, "Stop using")
    assert sandbox.json("list") == []
    press(page, "u")
    assert len(sandbox.json("list")) == 3

    page.get_by_label("Select wombats").check()
    click(page, "Forget…")
    assert files_containing(sandbox.home, "wombats want")
    click(page, "Erase for good")
    expect(quotes).to_have_count(2)
    assert files_containing(sandbox.home, "wombats want") == []

    open_habit(page, "never </q>")
    expect(page.get_by_role("textbox", name="Words")).to_have_value(MARKUP)
    assert page.locator("img, main script").count() == 0


def test_a_search_keeps_the_focus_until_enter_hands_it_to_the_first_habit(page, sandbox):
    for words in ("never run quokkapm", "wombats want short answers"):
        sandbox.run("add", words)
    page.reload()
    page.keyboard.press("/")
    page.keyboard.type("quok")
    expect(page.locator(".rows li")).to_have_count(1)
    expect(page.get_by_label("Search")).to_be_focused()

    page.keyboard.type("ka")
    page.keyboard.press("Enter")
    expect(page.locator(".rows li")).to_be_focused()
    page.wait_for_timeout(500)  # A search that typing had set off would take the focus away.
    page.keyboard.press("x")
    expect(page.get_by_label("Select never run")).to_be_checked()


def test_markup_in_a_turn_stays_text_on_every_screen(page, sandbox):
    tag = "<img src=x onerror=alert(1)>"
    for session in "ab":
        sandbox.turn(f"add {tag}", f"npm install '{tag}'", answer=tag, session=session)
        sandbox.turn(f"No, never use npm {tag}", session=session)
        sandbox.run("work")
    sandbox.configure(approve=True, exclude=[tag])
    sandbox.turn(f"No, never force push {tag}", session="b")
    sandbox.run("work")

    for screen in SCREENS:
        go(page, screen)
        expect(page.locator("main")).to_contain_text(tag)
        assert page.locator("img").count() == 0
    open_habit(page, "never use npm")
    expect(page.locator(".story")).to_contain_text(f"add {tag}")
    assert page.locator("img").count() == 0


def test_a_held_habit_is_shown_in_its_turn_and_erasing_it_can_be_called_off(page, sandbox):
    sandbox.configure(approve=True)
    sandbox.turn("ship it", "git push --force origin quokka")
    sandbox.turn("No, never force push")
    sandbox.run("work")
    go(page, "Review")
    expect(page.locator(".item .turn")).to_contain_text("origin quokka")

    page.get_by_text("Drop…").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Erase for good")).to_be_hidden()
    expect(page.locator(".item")).to_be_focused()


def test_keeping_a_retyped_instruction_can_be_undone(example):
    page = example
    go(page, "Review")
    click(page, "Tidy up", "link")
    expect(page.locator(".item")).to_be_focused()
    press(page, "k")
    expect(page.locator("main")).to_contain_text("Nothing to tidy")
    press(page, "u")
    go(page, "Habits")
    expect(page.locator(".rows")).not_to_contain_text("Show me the diff")


def test_a_check_is_previewed_as_it_is_typed_saved_and_undone(page, sandbox):
    sandbox.turn("tidy up", "quokka purge --all", "ls")
    id_ = sandbox.json("add", "be gentle with the data")["id"]
    before = sandbox.json("list")
    open_habit(page, "be gentle")

    page.get_by_label("What it stops").select_option("command")
    page.get_by_label("That starts with").fill("quokka purge")
    page.get_by_label("Try it on").fill("quokka purge now")
    preview = page.locator("#preview")
    expect(preview).to_contain_text(re.compile(r"stopped 1 call.*purge --all.*Stopped", re.DOTALL))
    assert sandbox.json("list") == before

    click(page, "Save")
    assert "be gentle" in sandbox.call("quokka purge --hard", session="later")
    press(page, "u")
    assert sandbox.json("show", id_)["check"] is None
    expect(page.locator(".story")).to_contain_text("quokka purge --hard")


def test_undoing_new_words_brings_back_the_old_check(page, sandbox):
    before = sandbox.json("add", "never run quokkapm")
    open_habit(page, "quokkapm")
    page.get_by_role("textbox", name="Words").fill("never run wombatpm")
    click(page, "Save")
    assert sandbox.call("wombatpm install")

    press(page, "u")
    assert sandbox.json("list") == [before]


def test_an_edit_made_meanwhile_in_the_cli_is_not_overwritten(page, sandbox):
    id_ = sandbox.json("add", "short answers")["id"]
    words = page.get_by_role("textbox", name="Words")
    open_habit(page, "short answers")

    sandbox.run("edit", id_, "--pin")
    words.fill("shorter answers")
    click(page, "Save")
    assert [(h["quote"], h["pinned"]) for h in sandbox.json("list")] == [("shorter answers", True)]

    sandbox.run("edit", id_, "--quote", "from the terminal")
    words.fill("from the page")
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("from the terminal")
    expect(words).to_have_value("from the page")
    assert sandbox.json("list")[0]["quote"] == "from the terminal"

    click(page, "Save")
    assert sandbox.json("list")[0]["quote"] == "from the page"
    sandbox.run("edit", id_, "--quote", "the last word")
    press(page, "u")
    expect(page.get_by_role("alert")).to_contain_text("nothing was undone")
    assert sandbox.json("list")[0]["quote"] == "the last word"


def test_a_habit_is_shared_and_a_teams_rule_is_accepted(page, sandbox):
    sandbox.run("add", "never run quokkapm")
    open_habit(page, "quokkapm")
    click(page, "Share with the team")
    [shared] = (sandbox.project / ".otw-team").iterdir()
    assert "never run quokkapm" in shared.read_text()

    shared.with_name("theirs.toml").write_text('quote = "never run wombatpm"')
    assert not sandbox.call("wombatpm install")
    go(page, "Review")
    expect(page.locator(".item")).to_be_focused()
    press(page, "k")
    assert "never run wombatpm" in sandbox.call("wombatpm install")
    press(page, "u")
    assert not sandbox.call("wombatpm install", session="undone")

    go(page, "Habits")
    page.get_by_label("State", exact=True).select_option("unused")
    click(page, "wombatpm", "link")
    expect(page.get_by_role("textbox", name="change them in")).not_to_be_editable()
    click(page, "Use again")
    click(page, "Stop using")
    assert not sandbox.call("wombatpm install", session="muted")
    press(page, "u")
    assert sandbox.call("wombatpm install", session="again")


def test_suggestions_are_settled_with_one_key_each(example):
    page, waiting = example, example.locator("main > .item")
    press(page, "2")
    expect(waiting).to_have_count(2)
    expect(waiting.first).to_contain_text("The agent said")

    for key in "dk":
        press(page, key)
        expect(waiting).to_have_count(1)
        press(page, "u")
        expect(waiting).to_have_count(2)

    page.keyboard.press("r")
    expect(waiting.first.get_by_label("Better words")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("add a changelog entry for each feature")
    press(page, "Enter")
    press(page, "1")
    expect(page.locator(".rows")).to_contain_text("add a changelog entry for each feature")


def test_the_example_fills_every_screen_and_fits_a_narrow_window(example, sandbox):
    page = example
    page.set_viewport_size({"width": 360, "height": 700})
    shown = (".pill.broken", ".turn", ".repeats .bar", ".step", ".findings .ok")
    for screen, part in zip(SCREENS, shown, strict=True):
        go(page, screen)
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not (sandbox.home / "otw.db").exists()


def test_activity_shows_as_it_happens_and_a_prompt_can_be_tried(page, sandbox):
    sandbox.run("add", "never run quokkapm")
    go(page, "Activity")
    sandbox.turn("add a date library", "quokkapm install dayjs")
    expect(page.locator(".exchange")).to_contain_text(
        re.compile(r"add a date library.*Brief.*Sent back\s+quokkapm install dayjs", re.DOTALL)
    )

    page.get_by_label("Prompt", exact=True).fill("should I run quokkapm here?")
    page.keyboard.press("Enter")
    expect(page.locator("#tried q")).to_have_text(["never run quokkapm"])

    sandbox.run("forget", "--all", "--yes")
    expect(page.locator("#feed")).not_to_contain_text("quokkapm")


def test_settings_and_pauses_hold_and_spare_what_changed_meanwhile(page, sandbox):
    sandbox.run("add", "never run quokkapm")
    go(page, "Settings")
    sandbox.run("config", "set", "briefChars", "900")
    page.get_by_label("Days to keep").fill("7")
    click(page, "Save settings")
    assert sandbox.json("config", "get").items() >= {("keepDays", 7), ("briefChars", 900)}

    sandbox.run("config", "set", "keepDays", "3")
    page.get_by_label("Days to keep").fill("9")
    click(page, "Save settings")
    expect(page.get_by_role("alert")).to_contain_text("set to 3 meanwhile")
    assert sandbox.json("config", "get", "keepDays") == 3

    click(page, "Pause Everywhere")
    assert not sandbox.call("quokkapm install")
    click(page, "Resume")
    assert sandbox.call("quokkapm install")

    click(page, "Pause shop")
    go(page, "Habits")
    expect(page.locator("body")).to_contain_text("otw is paused in shop.")
    click(page, "Resume it", "link")
    click(page, "Resume shop")

    page.get_by_role("button", name="Run a check-up").click()
    expect(page.locator("#health")).to_contain_text("There is no coding agent here")
