"""A sentence encoder in ONNX form, from a folder. Its libraries are the `minilm` extra."""

import os
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from otw.api import Context
from otw_plugins.retriever.tokens import tokenizer
from otw_plugins.retriever.vectors import Matrix, unit
from otw_policies.text.words import script

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
"""The int8 one comes first: it is a quarter of the size, and searches as well."""
EDGE_TOKENS = 64


class NoEncoder(Exception):
    """Says why, in words that `otw doctor` can show."""


def installed() -> bool:
    """Say whether the extra's libraries are there, without loading them."""
    return all(map(find_spec, ("huggingface_hub", "onnxruntime")))


def model_name(context: Context) -> str:
    """Return the `model` setting: a folder's absolute path, or a name on the model hub."""
    name = context.settings.get("model", DEFAULT_MODEL)
    if not isinstance(name, str) or not name.strip():
        raise NoEncoder("plugins.minilm.model must be a model's name or a folder's absolute path")
    return os.path.expanduser(name.strip())


def model_folder(context: Context) -> Path:
    """Say where the model is, or will be once it has been downloaded."""
    name = model_name(context)
    # A relative path would let whichever project the hook runs in supply the model.
    if os.path.isabs(name):
        return Path(name)
    return Path(context.cache, "model-" + "".join(c if c.isalnum() else "-" for c in name))


def needs_download(context: Context) -> bool:
    """Say whether the model is one to fetch from the hub, and could then be used."""
    named = not os.path.isabs(model_name(context))
    return named and installed() and not model_folder(context).exists()


class Encoder:
    """Raises `NoEncoder` when it cannot be made."""

    def __init__(self, folder: Path) -> None:
        if not installed():
            raise NoEncoder("the minilm extra is not installed")
        graph = next((folder / name for name in GRAPHS if (folder / name).is_file()), None)
        if graph is None or not (folder / TOKENIZER).is_file():
            raise NoEncoder(f"the model's {TOKENIZER} or model.onnx is missing")
        # The runtime reports to its maker unless it is told otherwise before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime as runtime  # noqa: PLC0415  # It is an extra.

        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._tokenize = tokenizer(folder / TOKENIZER, special_tokens=True)
            self._session = runtime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library's errors have a narrower base.
            raise NoEncoder("the model's files are damaged") from error

    def encode(self, text: str) -> Matrix:
        """Give a vector of length 1, or an empty one for a text that the model cannot read."""
        # To an English model, any two Korean, Japanese or Chinese texts look alike.
        text = "".join(" " if script(c) or not c.isprintable() else c for c in text)
        if not any(map(str.isalpha, text)):
            return np.zeros(0, np.float32)
        tokens = self._tokenize(text)
        del tokens[EDGE_TOKENS:-EDGE_TOKENS]
        ids = np.array([tokens], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        feed = {each.name: known[each.name] for each in self._session.get_inputs()}
        return unit(self._session.run(None, feed)[0][0].mean(axis=0))


@lru_cache(maxsize=1)
def load(folder: Path) -> Encoder:
    return Encoder(folder)
