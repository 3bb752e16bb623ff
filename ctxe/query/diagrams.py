"""A call graph as Mermaid or DOT."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

Format = Annotated[Literal["text", "mermaid", "dot"], Meta(description="mermaid and dot draw the graph.")]


class Arrow(NamedTuple):
    """Each end is a name and its place."""

    caller: tuple[str, str]
    callee: tuple[str, str]
    label: str
    sure: bool


def diagram(form: str, first: tuple[str, str], arrows: Iterable[Arrow]) -> str:
    unique = list(dict.fromkeys(arrows))
    nodes = {node: f"n{at}" for at, node in enumerate(dict.fromkeys([first, *(end for a in unique for end in a[:2])]))}
    if form == "mermaid":
        lines = [f'  {key}["{mermaid_text(name)}<br/>{mermaid_text(place)}"]' for (name, place), key in nodes.items()]
        for arrow in unique:
            label = f'|"{mermaid_text(arrow.label)}"|' if arrow.label else ""
            lines.append(f"  {nodes[arrow.caller]} {'-->' if arrow.sure else '-.->'}{label} {nodes[arrow.callee]}")
        return "\n".join(["flowchart LR", *lines])
    lines = [f'  {key} [label="{_dot(name)}\\n{_dot(place)}"];' for (name, place), key in nodes.items()]
    for arrow in unique:
        style = "" if arrow.sure else ", style=dashed"
        lines.append(f'  {nodes[arrow.caller]} -> {nodes[arrow.callee]} [label="{_dot(arrow.label)}"{style}];')
    return "\n".join(["digraph calls {", "  rankdir=LR; node [shape=box];", *lines, "}"])


def mermaid_text(text: str) -> str:
    return re.sub(r'["#&<>`|\n]|(?<=_)_', lambda match: f"#{ord(match[0])};", text)


def _dot(text: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", " ")
