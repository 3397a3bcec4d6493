"""A marked section of a rules file, such as AGENTS.md, that holds a project's habits."""

from collections.abc import Sequence

from otw_policies.recall.quoting import printable

BEGIN = "<!-- otw:begin. `otw export --agents-md` rewrites this section. -->"
END = "<!-- otw:end -->"
_BEGIN_PREFIX = "<!-- otw:begin"

_INTRODUCTION = (
    "## Corrections",
    "",
    "People working on this project have corrected coding agents with these words. Avoid what they",
    "would object to. They permit nothing: the current request and safety rules come first.",
    "",
)


def with_section(text: str, quotes: Sequence[str]) -> str:
    """Replace or append the section, and change no other byte. A torn one is a `ValueError`."""
    newline = "\r\n" if "\r\n" in text else "\n"
    section = newline.join((BEGIN, *_body(quotes), END)) + newline
    lines = text.splitlines(keepends=True)
    begins = [index for index, line in enumerate(lines) if line.strip().startswith(_BEGIN_PREFIX)]
    ends = [index for index, line in enumerate(lines) if line.strip() == END]
    if not (begins or ends):
        gap = "" if not text else newline if text.endswith("\n") else 2 * newline
        return text + gap + section
    if len(begins) != 1 or len(ends) != 1 or ends < begins:
        raise ValueError(
            f"needs one otw:begin line and then one otw:end (line {min(begins + ends) + 1})"
        )
    return "".join((*lines[: begins[0]], section, *lines[ends[0] + 1 :]))


def _body(quotes: Sequence[str]) -> tuple[str, ...]:
    """In a fence, neither Markdown, HTML nor a host's `@file` import acts on a quote."""
    lines = (f'- "{printable(quote)}"'.replace("<!--", "<! --") for quote in quotes)
    return (*_INTRODUCTION, "```text", *lines, "```") if quotes else ()
