"""An answer on a terminal: rendered Markdown, citations that open their file, highlighted code."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console
from rich.markdown import Markdown
from rich.syntax import Syntax
from rich.text import Text

from ctxe.records.citations import rewrite
from ctxe.records.record import Record
from ctxe.roots.workspace import Workspace
from ctxe.system.terminal import visible
from ctxe.tools.core.ask_reply import DraftReply, Place, Reply

WIDEST = 110
THEME = "ansi_dark"  # the terminal's own colours, which suit a light background too
_INERT = ["link", "image", "autolink", "reference", "entity"]  # an entity could spell an escape
_CITATION = re.compile("\ue000([0-9]+)\ue001")


def print_answer(reply: Reply, record: Record, workspace: Workspace) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, WIDEST)
    places = {place.chunk_id: place for place in (*reply.evidence.direct, *reply.evidence.related)}
    is_guide = reply.mode == "evidence_only" and reply.status == "completed"
    if not isinstance(reply, DraftReply) or not reply.is_brief:
        console.print(_markdown(reply.headline(), {} if is_guide else places, workspace.root))
    for advice in [*reply.mending(), *reply.outdated()]:
        console.print(Text(visible(advice), "yellow"))
    kept = record.by_id()
    if listed := [*reply.beside_the_answer(), *(place for place in reply.evidence.related if place.content)]:
        console.print()
    for place in listed:
        style = "yellow" if place.stale else "cyan"
        line = Text(visible(place.line()), f"{style} link {_uri(place, workspace.root)}")
        console.print(line, soft_wrap=True)
        if place.diff:
            console.print(Syntax(visible(place.diff), "diff", theme=THEME))
        elif place.content:
            item = kept[place.chunk_id]
            code = visible(place.content)
            console.print(Syntax(code, item.language, theme=THEME, line_numbers=True, start_line=item.start_line))
    console.print()
    for notice in [*([f"Scope: {reply.scope}/ only."] if reply.scope else []), *reply.notices]:
        console.print(Text(visible(notice), "yellow"))
    more = f" {len(places)} pieces of evidence: `ctxe records get {reply.record_id} --bodies`." if places else ""
    console.print(Text(visible(reply.summary()) + more, "dim"))


def _markdown(text: str, places: dict[int, Place], root: Path) -> Markdown:
    """Links are put in after parsing, so that the only ones on the screen are ctxe's own."""
    marked = rewrite(visible(text).replace("\ue000", ""), lambda at: f"\ue000{at}\ue001" if at in places else f"[{at}]")
    markdown = Markdown("", code_theme=THEME, inline_code_theme=THEME)
    markdown.parsed = MarkdownIt("commonmark", {"html": False}).enable("table").disable(_INERT).parse(marked)
    for block in markdown.parsed:
        block.content = _CITATION.sub(r"[\1]", block.content)
        if block.children:
            block.children = [new for token in block.children for new in _linked(token, places, root)]
    return markdown


def _linked(token: Token, places: dict[int, Place], root: Path) -> list[Token]:
    if token.type == "softbreak":
        return [Token("hardbreak", "br", 0)]
    if token.type != "text":
        return [token]
    tokens = []
    for at, piece in enumerate(_CITATION.split(token.content)):
        if at % 2 == 0:
            tokens.append(Token("text", "", 0, content=piece))
            continue
        place = places[int(piece)]
        if "attachment" in (place.origin or {}):  # it has no file to open
            tokens.append(Token("text", "", 0, content=visible(f"[{place.path}:{place.start_line}]")))
            continue
        tokens += [
            Token("link_open", "a", 1, attrs={"href": _uri(place, root)}),
            Token("text", "", 0, content=visible(f"[{place.path}:{place.start_line}]")),
            Token("link_close", "a", -1),
        ]
    return tokens


def _uri(place: Place, root: Path) -> str:
    root = Path((place.origin or {}).get("root", root))
    return f"{(root / place.path).as_uri()}#{place.start_line}"
