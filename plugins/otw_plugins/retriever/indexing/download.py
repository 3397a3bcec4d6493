"""Fetch the sentence encoder that the user asked for from the model hub."""

import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from otw_plugins.retriever.encoder import GRAPHS, TOKENIZER


@cache  # Each batch of a long replay would otherwise wait for a hub that is out of reach.
def download(name: str, folder: Path) -> None:
    """Put the model in `folder`, whole or not at all. `otw doctor` reports one that is missing."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")  # It keeps a cache and logs of its own.
    from huggingface_hub import errors, hf_hub_download  # noqa: PLC0415  # It is an extra.

    folder.parent.mkdir(0o700, parents=True, exist_ok=True)
    # The client's errors change with its HTTP library, and none may cost the user their index.
    with suppress(Exception), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir(0o700)

        def fetch(file: str, saved_as: str) -> None:
            Path(hf_hub_download(name, file, local_dir=scratch)).replace(draft / saved_as)
            (draft / saved_as).chmod(0o600)

        fetch(TOKENIZER, TOKENIZER)
        for graph in GRAPHS:
            with suppress(errors.EntryNotFoundError):
                fetch(graph, "model.onnx")
                draft.replace(folder)
                return
