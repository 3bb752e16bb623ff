"""Untrusted text as HTML: highlighted code, and an answer's Markdown with its citations as links."""

import os
import re
from collections.abc import Mapping

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Token
from pygments.util import ClassNotFound

from ctxe.records.citations import rewrite
from ctxe.reports.report import Exhibit
from ctxe.system.terminal import visible

# Some lexers backtrack badly on long, dense text.
_MAX_HIGHLIGHTED_LINE = 2000
_CLASSES = (
    (Token.Comment, "c"),
    (Token.Literal.String.Doc, "c"),
    (Token.Literal.String, "s"),
    (Token.Literal, "n"),
    (Token.Keyword, "k"),
    (Token.Operator.Word, "k"),
    (Token.Name.Function, "f"),
    (Token.Name.Class, "f"),
    (Token.Name.Decorator, "f"),
    (Token.Name.Tag, "f"),
    (Token.Name.Builtin, "n"),
    (Token.Generic.Heading, "f"),
    (Token.Generic.Subheading, "f"),
)


def highlighted_lines(code: str, language: str) -> list[Markup]:
    code = visible(code)
    dense = any(len(line) > _MAX_HIGHLIGHTED_LINE for line in code.split("\n"))
    try:
        lexer = get_lexer_by_name("text" if dense else language, stripnl=False, ensurenl=False, startinline=True)
    except ClassNotFound:
        return [escape(line) for line in code.split("\n")]
    lines = [Markup()]
    for kind, text in lexer.get_tokens(code):
        name = next((name for family, name in _CLASSES if kind[: len(family)] == family), None)
        for at, piece in enumerate(text.split("\n")):
            lines += [Markup()] * bool(at)
            lines[-1] += Markup('<span class="{}">{}</span>').format(name, piece) if name and piece else piece
    return lines


def answer_html(answer: str, exhibits: Mapping[int, Exhibit], suffix: str = "") -> Markup:
    """No tag, image or link of the model's survives: the only links are citations. suffix ends their targets."""
    mark = f"\ue000{os.urandom(8).hex()}"  # stands for a citation while the Markdown is rendered; nobody can forge it

    def fenced(code: str, language: str, attributes: str) -> str:
        return str(Markup("\n").join(highlighted_lines(code, language)))

    def link(match: re.Match[str]) -> str:
        exhibit = exhibits[int(match[1])]
        return str(
            Markup('<a class="cite{0}" href="#e{1}{3}" title="{2}" aria-label="Evidence {1}: {2}">{1}</a>').format(
                " stale" * exhibit.today.stale, match[1], exhibit.place + " (stale)" * exhibit.today.stale, suffix
            )
        )

    parser = MarkdownIt("js-default", {"highlight": fenced}).disable(["image", "link", "autolink", "reference"])
    marked = rewrite(visible(answer), lambda found: f"({mark}{found})" if found in exhibits else f"[{found}]")
    tokens = parser.parse(marked)
    for token in tokens:
        token.attrs.pop("style", None)  # a table's alignment, which the page's policy would refuse
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
    html = parser.renderer.render(tokens, parser.options, {})
    return Markup(re.sub(rf"\({mark}(\d+)\)", link, html))
