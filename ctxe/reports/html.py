"""A record, or a set of notes, as one self-contained page."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from ctxe.reports import picture
from ctxe.reports.markup import answer_html, highlighted_lines
from ctxe.reports.report import Report
from ctxe.system.terminal import visible


def as_html(pages: Sequence[tuple[Report, picture.Picture]]) -> str:
    """A record's report, or those of some notes."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_shown
    )
    environment.filters["arguments"] = _arguments
    style, script = _asset("style.css"), _asset("script.js")
    return environment.from_string(_asset("page.html")).render(
        pages=pages,
        answer_html=answer_html,
        highlighted_lines=highlighted_lines,
        size=picture,
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:",
    )


def _asset(name: str) -> str:
    return (files("ctxe.reports") / "page" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _shown(value: Any) -> Any:
    return visible(value) if type(value) is str else value


def _arguments(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())
