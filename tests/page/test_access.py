"""Only the owner of `otw ui` gets in."""

import shlex
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from otw.testing import Sandbox
from support.browser import serving
from support.waiting import eventually

WORDS = "never run quokkapm"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("page")) as sandbox:
        id_ = sandbox.json("add", WORDS)["id"]
        with serving(sandbox) as url:
            yield sandbox, url, id_


def ask(url, form=None, **headers):
    parts = urlsplit(url)
    headers |= {"Content-Type": "application/x-www-form-urlencoded"} if form else {}
    with closing(HTTPConnection(parts.netloc)) as server:
        path = f"{parts.path}?{parts.query}"
        server.request("POST" if form else "GET", path, form and urlencode(form), headers)
        answer = server.getresponse()
        return answer.status, answer.read().decode(), answer.headers


def origin(url):
    return f"http://{urlsplit(url).netloc}"


def test_reading_takes_the_secret_and_the_pages_own_host(served):
    _, url, _ = served
    status, text, headers = ask(url)
    assert (status, WORDS in text) == (200, True)
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"

    refused = [
        ask(f"{origin(url)}/"),
        ask(f"{url[:-2]}/"),
        ask(f"{origin(url)}/%C3%A9/"),
        ask(url, Host=f"example.test:{urlsplit(url).port}"),
        ask(url, Origin="http://example.test"),
    ]
    assert {(status, WORDS in text) for status, text, _ in refused} == {(403, False)}


def test_a_change_takes_a_post_from_the_page_itself(served):
    sandbox, url, id_ = served
    action, form = f"{url}habits/change", {"id": id_, "move": "pin"}
    assert ask(f"{action}?{urlencode(form)}")[0] == 405
    assert ask(action, form)[0] == 403
    for other in ("null", "http://127.0.0.1:1"):
        assert ask(action, form, Origin=other)[0] == 403
    assert not sandbox.json("list")[0]["pinned"]

    assert ask(action, form, Origin=origin(url))[0] == 303
    assert sandbox.json("list")[0]["pinned"]


def test_erasing_no_habit_is_not_erasing_all(served):
    sandbox, url, _ = served
    assert ask(f"{url}habits/erase", {"id": ""}, Origin=origin(url))[0] == 409
    assert len(sandbox.json("list")) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="has no shell to stand in for a browser")
def test_the_browser_is_given_a_link_that_works_once(sandbox):
    noted = sandbox.folder / "opened"
    sandbox.env["BROWSER"] = f"sh -c 'echo $0 > {shlex.quote(str(noted))}' %s"
    with serving(sandbox, "--open") as url:
        eventually(lambda: noted.exists() and noted.read_text())
        link = noted.read_text().strip()
        assert ask(link)[2]["Location"] == url
        assert ask(link)[0] == 403
