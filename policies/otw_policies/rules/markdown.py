"""The rules in a Markdown file, word for word, each with its line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs
import yaml
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from otw_events.rules import Remark, RulesRead, WrittenRule
from otw_policies.rules import directives
from otw_policies.rules.front_matter import line_of, split_front_matter
from otw_policies.rules.imports import imports_in
from otw_policies.rules_file import section_span, split_lines

MAX_PARAGRAPH_CHARS = 20_000
_PARSER = MarkdownIt("commonmark").enable("table")
_LISTS = ("bullet_list", "ordered_list")
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console")
_GLOBS = re.compile(r"(?:[^,{]|\{[^}]*\})+")
_EVERYWHERE = {"*", "**", "**/*"}
_LINE_MARKS = re.compile(r"^(?:[-*+>#\d.) ]|\xa0)+", re.MULTILINE)
"""Text copied from a web page has no-break spaces there, which would undo its lists."""
_COMMENT = re.compile(r"(`+).+?\1|(<!--.*?-->)", re.DOTALL)
_INDEX_ENTRY = re.compile(r"\[[^\]]*\]\([^)]*\.md\)")
_SENTENCE_END = re.compile(
    r"(`+).+?\1|\([^()]*\)"
    r"|(?P<end>(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?:\*\*)?\s+(?![a-z])"
    r"|(?<=[。！？])(?:\*\*)?\s*|(?<![,:;])(?<!\bor)(?<!\band)\n(?=[*A-Z•❌✅🚫]))",
    re.DOTALL,
)


@attrs.frozen
class _Context:
    """What the heading and the lines that lead up to a block say about it."""

    lead: str = ""
    """Words that the block would say something else without."""
    forbids: bool = False
    holds_rules: bool = False
    is_sample: bool = False

    def under(self, words: str, *, is_heading: bool = False) -> "_Context":
        lead = words if words.rstrip("*_").endswith((":", "：")) else f"{words}:"
        if directives.announces_samples(words):
            return attrs.evolve(self, is_sample=True)
        if directives.forbids_what_follows(words):
            return attrs.evolve(self, lead=lead, forbids=True)
        # Many a heading opens with a verb, as "Build commands" does.
        is_qualified = directives.is_condition if is_heading else directives.qualifies_what_follows
        if is_qualified(words) and not self.forbids:
            return attrs.evolve(self, lead=lead, holds_rules=not is_heading)
        return attrs.evolve(self, holds_rules=directives.announces_rules(words))


def read_markdown(text: str) -> RulesRead:
    """Its lines end in line feeds. Raises `ValueError` for a file that cannot be read safely."""
    lines = split_lines(_LINE_MARKS.sub(lambda found: found[0].replace("\xa0", " "), text))
    own = section_span(lines)
    text = "".join("\n" if index in own else line for index, line in enumerate(lines))
    try:
        fields, body = split_front_matter(text)
    except (yaml.YAMLError, RecursionError) as error:
        # Without its globs, each rule would be enforced everywhere.
        raise ValueError(f"has front matter that is not YAML (line {line_of(error)})") from None
    tokens = _PARSER.parse(body)
    prose = (
        part.content for token in tokens for part in token.children or () if part.type == "text"
    )
    found = _in_blocks(SyntaxTreeNode(tokens).children, _Context(), in_list=False)
    paths = _paths(fields)
    return RulesRead(
        rules=tuple(WrittenRule(quote=quote, line=line, paths=paths) for line, quote in found),
        imports=tuple(path for part in prose for path in imports_in(part)),
        remarks=tuple(
            Remark(line=token.map[0] + 1, text="opens a code block that is never closed")
            for token in tokens
            if token.type == "fence" and token.map and _is_open(lines, token.map, token.markup)
        ),
    )


def _is_open(lines: Sequence[str], span: Sequence[int], fence: str) -> bool:
    return span[1] >= len(lines) and (span[1] - span[0] < 2 or fence not in lines[-1])


def _paths(fields: Mapping[str, Any]) -> tuple[str, ...]:
    if str(fields.get("alwaysApply")).lower() == "true":
        return ()
    given: object = next(filter(None, map(fields.get, ("paths", "globs", "applyTo"))), [])
    lists = [
        item for item in (given if isinstance(given, list) else [given]) if isinstance(item, str)
    ]
    globs = (
        glob.strip(" \"'").removeprefix("./") for each in lists for glob in _GLOBS.findall(each)
    )
    found = tuple(dict.fromkeys(filter(None, globs)))
    return () if _EVERYWHERE.intersection(found) else found


def _in_blocks(
    blocks: Sequence[SyntaxTreeNode], outer: _Context, *, in_list: bool
) -> Iterator[tuple[int, str]]:
    context, sections, listed = outer, [("", outer)], None
    for block, following in zip(blocks, (*blocks[1:], None), strict=False):
        if block.type == "heading":
            sections = [(tag, each) for tag, each in sections if tag < block.tag]
            above = sections[-1][1] if len(sections) > 2 else outer  # A title says too little.
            context = above.under(_words(block), is_heading=True)
            sections.append((block.tag, context))
        elif block.type == "paragraph":
            found, listed = _in_paragraph(block, following, context, in_list=in_list)
            yield from found
            continue
        elif block.type in _LISTS:
            for item in block.children:
                yield from _in_blocks(item.children, listed or context, in_list=True)
        elif block.type == "blockquote":
            yield from _in_blocks(block.children, context, in_list=False)
        elif block.type == "table" and not context.is_sample:
            for row in (row for part in block.children[1:] for row in part.children):
                cells = list(map(_words, row.children))
                if row.map and any(map(directives.is_binding, cells)):
                    yield row.map[0] + 1, " | ".join(cells)
        listed = None


def _in_paragraph(
    block: SyntaxTreeNode, following: SyntaxTreeNode | None, context: _Context, *, in_list: bool
) -> tuple[list[tuple[int, str]], _Context | None]:
    """Its rules, and the context that it gives to a list that follows."""
    text, first_line = _words(block), (block.map or (0, 0))[0] + 1
    if context.is_sample or _INDEX_ENTRY.match(text) or len(text) > MAX_PARAGRAPH_CHARS:
        return [], None
    spans, listed = _sentences(text), None
    last = text[spans[-1][0] :] if spans else ""
    is_label = len(spans) == 1 and len(text.split()) <= 4 and not text.endswith(".")
    leads_on = last.rstrip("*_").endswith((":", "："))
    if following and following.type in _LISTS and (leads_on or is_label):
        listed = context.under(last, is_heading=not leads_on)
        if in_list and context.holds_rules:  # An item that only groups the rules below it.
            listed = attrs.evolve(listed, holds_rules=True)
        if leads_on or listed.forbids or not directives.is_binding(last):
            del spans[-1:]
    elif following and following.type == "fence" and leads_on:
        command = following.content.strip()
        is_command = following.info.strip() in _SHELLS and not {"\n", "`"} & set(command)
        if is_command and (directives.is_binding(last) or directives.is_condition(last)):
            text += f" `{command}`"
            spans[-1] = (spans[-1][0], len(text))
        elif not directives.is_binding(last) or directives.points_at_what_follows(last):
            del spans[-1:]
    found = [
        (first_line + text.count("\n", 0, start), quote)
        for start, quote in _rules(text, spans, context, in_list=in_list)
    ]
    return found, listed


def _rules(
    text: str, spans: Sequence[tuple[int, int]], context: _Context, *, in_list: bool
) -> Iterator[tuple[int, str]]:
    """A rule begins at an instruction, and takes in the reasons and exceptions after it."""
    if not spans:
        return
    starts: list[int] = []
    for index, (start, end) in enumerate(spans):
        if directives.instructs(sentence := text[start:end]):
            if not directives.continues(sentence):
                starts.append(start)
            elif not starts:
                starts.append(spans[max(0, index - 1)][0])
    end = spans[-1][1]
    if in_list and (
        starts or context.forbids or (context.holds_rules and directives.is_convention(text))
    ):
        starts[:1] = [0]  # An item's label or first sentence names its subject.
    for start, stop in zip(starts, (*starts[1:], end), strict=False):
        quote = text[start:stop].strip()
        needs_lead = (
            start == 0 and not directives.is_banned_already(quote) if context.forbids else True
        )
        yield start, f"{context.lead} {quote}".lstrip() if in_list and needs_lead else quote


def _sentences(text: str) -> list[tuple[int, int]]:
    ends = [found.end() for found in _SENTENCE_END.finditer(text) if found["end"] is not None]
    spans = zip((0, *ends), (*ends, len(text)), strict=True)
    return [(start, end) for start, end in spans if text[start:end].strip()]


def _words(block: SyntaxTreeNode) -> str:
    """As they stand in the file, less comments, which hosts hide from the model."""
    source = block.children[0].content if block.children else ""
    if "<!--" in source:
        source = _COMMENT.sub(
            lambda found: "\n" * found[0].count("\n") if found[2] else found[0], source
        )
    return source.rstrip()
