"""A tokenizer of the `tokenizers` library, whichever its version."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer


def tokenizer(file: Path, *, special_tokens: bool) -> Callable[[str], list[int]]:
    """Load a `tokenizer.json`. It then neither pads nor cuts."""
    loaded: Any = Tokenizer.from_file(str(file))
    if hasattr(loaded, "compile"):  # From 1.0 on, only a compiled one encodes.
        loaded.padding = loaded.truncation = None
        loaded = loaded.compile()
    else:
        loaded.no_padding()
        loaded.no_truncation()
    return lambda text: list(loaded.encode(text, add_special_tokens=special_tokens).ids)
