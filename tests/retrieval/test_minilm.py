import os
import shutil
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from otw_plugins.retriever import encoder, minilm
from otw_plugins.retriever.indexing import minilm as projection
from support.retrieval import Library, stock

# Only a sentence encoder relates these two.
QUOTE, PROMPT = "mention Austen and Dickens", "Victorian literature"


@pytest.fixture(scope="module")
def model():
    """The default model, if it is in the hub client's own cache."""
    if encoder.installed():
        hub = pytest.importorskip("huggingface_hub")
        fetch = partial(hub.hf_hub_download, encoder.DEFAULT_MODEL, local_files_only=True)
        with suppress(OSError):
            fetch(encoder.GRAPHS[0])
            return Path(fetch(encoder.TOKENIZER)).parent
    return pytest.skip("the minilm extra or its model is not installed")


def library_with(folder, model):
    library = stock(Library(folder, minilm, projection, model=model))
    library.add("books", QUOTE)
    return library


def test_the_encoder_finds_what_hybrid_cannot(library, model, tmp_path_factory):
    stock(library).add("books", QUOTE)
    assert library.find(PROMPT) == []

    encoded = library_with(tmp_path_factory.mktemp("minilm"), str(model))
    assert encoded.find(PROMPT) == ["books"]
    assert encoded.diagnose()["encoder"].status == "ok"


def test_texts_that_the_encoder_cannot_read_are_left_to_hybrid(tmp_path, model):
    library = library_with(tmp_path, str(model))
    library.add("ko", "주문 내역은 지우지 마세요")
    assert library.find("주문을 보여줘")[0] == "ko"
    assert library.find("오늘 점심 뭐 먹을까요") == []
    assert library.find("\udc80 \0 " + "commit " * 5000)[0] == "commit"


@pytest.mark.parametrize("setting", ["absent", "damaged", 7, ""])
def test_without_a_usable_model_it_is_hybrid_and_doctor_says_so(tmp_path, setting):
    (tmp_path / "damaged").mkdir()
    for name in (encoder.TOKENIZER, "model.onnx"):
        (tmp_path / "damaged" / name).write_text("{}")
    is_folder = setting in {"absent", "damaged"}
    library = library_with(tmp_path, str(tmp_path / setting) if is_folder else setting)
    assert library.find("we need a date library")[0] == "pnpm"
    assert library.diagnose()["encoder"].status == "warn"


def test_without_the_extra_doctor_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "installed", lambda: False)
    library = library_with(tmp_path, encoder.DEFAULT_MODEL)
    assert library.find("add zod")[0] == "pnpm"
    assert "off-the-wall[minilm]" in library.diagnose()["encoder"].fix


@pytest.mark.skipif(not encoder.installed(), reason="the minilm extra is not installed")
def test_a_model_that_no_habit_has_needed_yet_is_no_fault(tmp_path):
    assert Library(tmp_path, minilm, projection).diagnose()["encoder"].status == "ok"


def test_older_habits_are_encoded_once_the_model_arrives(tmp_path, model):
    folder = tmp_path / "model"
    library = library_with(tmp_path, str(folder))
    assert library.find(PROMPT) == []

    (folder / "onnx").mkdir(parents=True)
    for name in (encoder.TOKENIZER, encoder.GRAPHS[0]):
        shutil.copy(model / name, folder / name)
    assert library.diagnose()["encoder"].status == "warn"

    library.add("later", "mind the wombat")
    assert library.find(PROMPT) == ["books"]


@pytest.fixture
def hub(model, sandbox):
    """Serve the model on loopback as the hub would, and list the requests."""
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            requests.append(path)
            return str(model / (path.partition("/acme/tiny/resolve/main/")[2] or "missing"))

        def end_headers(self):
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", f'"{len(self.path)}"')
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        sandbox.env["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        yield requests
        server.shutdown()


def choose(sandbox, name):
    sandbox.configure(
        briefChars=0, stages={"retriever": "minilm"}, plugins={"minilm": {"model": name}}
    )


def test_a_named_model_is_downloaded_privately_and_never_by_a_hook(sandbox, hub):
    prompt = f"{PROMPT} of the 1800s"
    sandbox.run("add", QUOTE)
    choose(sandbox, "acme/tiny")
    assert QUOTE not in sandbox.prompt(prompt, session="before")
    assert hub == []

    sandbox.run("rebuild")
    assert QUOTE in sandbox.prompt(prompt, session="after")
    kept = list((sandbox.home / "cache").rglob("*"))
    assert {path.name for path in kept if path.is_file()} == {"model.onnx", "tokenizer.json"}
    assert os.name == "nt" or not any(path.stat().st_mode & 0o077 for path in kept)


def test_a_failed_download_leaves_nothing_behind_and_search_works(sandbox, hub):
    choose(sandbox, "acme/unknown")
    sandbox.run("add", "pnpm here, not npm")
    assert hub
    assert "pnpm here" in sandbox.prompt("we need a date library")
    assert list((sandbox.home / "cache").iterdir()) == []
