"""JSON with comments and trailing commas, edited in place so that every other byte stays as its owner wrote it."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_GAP = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|-?\d[\d.eE+-]*|true|false|null")
_LINE_REST = re.compile(r"(?:[ \t]*/\*[^\n]*?\*/)*[ \t]*(?://[^\r\n]*)?(?=\r?\n)")


@dataclass
class _Node:
    value: Any
    start: int
    end: int
    members: list["_Member"] = field(default_factory=list)


@dataclass(frozen=True)
class _Member:
    key: str | None  # None in an array
    start: int
    node: _Node
    comma: int | None


def loads(text: str) -> Any:
    """The value of text; a file of nothing but comments is an empty object. Raises json.JSONDecodeError."""
    return {} if _skip(text, 0) == len(text) else _document(text).value


def rewrite(text: str, wanted: dict[str, Any]) -> str:
    """text, changed as little as possible so that it holds wanted."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if _skip(text, 0) == len(text):
        text += ("" if not text or text.endswith("\n") else newline) + "{}" + newline
    indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    editor = _Editor(text, indented[1] if indented else "  ", newline)
    while (root := _document(editor.text)).value != wanted:
        editor.step(root, wanted)
    return editor.text


@dataclass
class _Editor:
    text: str
    indent: str
    newline: str

    def step(self, node: _Node, wanted: Any) -> None:
        """Make one edit that brings node closer to wanted."""
        if isinstance(node.value, dict) and isinstance(wanted, dict):
            effective = {member.key: member for member in node.members}
            for key, value in wanted.items():
                if key not in effective:
                    return self._append(node, f"{json.dumps(key)}: ", value)
                if effective[key].node.value != value:
                    return self.step(effective[key].node, value)
            return self._remove(node, next(member for member in node.members if member.key not in wanted))
        if isinstance(node.value, list) and isinstance(wanted, list):
            for at, member in enumerate(node.members):
                if wanted[at : at + 1] != [member.node.value]:
                    if len(wanted) == len(node.members):
                        return self.step(member.node, wanted[at])
                    return self._remove(node, member)
            return self._append(node, "", wanted[len(node.members)])
        return self._splice(node.start, node.end, self._dump(wanted, self._margin(node.start)))

    def _append(self, node: _Node, label: str, value: Any) -> None:
        outer = self._margin(node.start)
        if not node.members:
            inside = self.text[node.start + 1 : node.end - 1].rstrip()
            item = f"{outer}{self.indent}{label}{self._dump(value, outer + self.indent)}"
            return self._splice(node.start + 1, node.end - 1, self.newline.join([inside, item, outer]))
        last = node.members[-1]
        at, trailing = (last.node.end, "") if last.comma is None else (last.comma + 1, ",")
        if "\n" in self.text[node.start : last.start]:
            margin = self._margin(last.start)
            rest = _LINE_REST.match(self.text, at)
            at = rest.end() if rest else at
            self._splice(at, at, f"{self.newline}{margin}{label}{self._dump(value, margin)}{trailing}")
        else:
            self._splice(at, at, f" {label}{json.dumps(value, ensure_ascii=False)}{trailing}")
        return self._splice(last.node.end, last.node.end, "" if trailing else ",")

    def _remove(self, node: _Node, member: _Member) -> None:
        start, end = len(self.text[: member.start].rstrip()), member.node.end
        if member.comma is not None:
            self._splice(member.comma, member.comma + 1, "")
        if len(node.members) == 1 and start == node.start + 1 and (rest := self.text[end:].lstrip())[0] in "]}":
            end = len(self.text) - len(rest)
        elif "\n" in self.text[start : member.start] and not self.text.startswith(("\n", "\r\n"), end):
            start = member.start  # what follows on this line must not join a // comment on the line above
        self._splice(start, end, "")
        if member.comma is None and len(node.members) > 1 and (comma := node.members[-2].comma) is not None:
            self._splice(comma, comma + 1, "")

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _dump(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self.indent, ensure_ascii=False).replace("\n", self.newline + margin)


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _document(text: str) -> _Node:
    root = _value(text, _skip(text, 0))
    if (end := _skip(text, root.end)) != len(text):
        raise json.JSONDecodeError("Unexpected text after the end", text, end)
    return root


def _value(text: str, start: int) -> _Node:
    if not text.startswith(("{", "["), start):
        scalar = _SCALAR.match(text, start)
        try:
            return _Node(json.loads(scalar[0] if scalar else ""), start, scalar.end() if scalar else start)
        except json.JSONDecodeError as error:
            raise json.JSONDecodeError(error.msg, text, start + error.pos) from None
    closer = "}" if text[start] == "{" else "]"
    members: list[_Member] = []
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        if members and members[-1].comma is None:
            raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, at)
        first, key, node = at, None, _value(text, at)
        if closer == "}":
            key, colon = node.value, _skip(text, node.end)
            if not isinstance(key, str) or not text.startswith(":", colon):
                raise json.JSONDecodeError("Expecting a quoted name and ':'", text, first)
            node = _value(text, _skip(text, colon + 1))
        at = _skip(text, node.end)
        members.append(_Member(key, first, node, at if text.startswith(",", at) else None))
        if text.startswith(",", at):
            at = _skip(text, at + 1)
    if closer == "}":
        return _Node({member.key: member.node.value for member in members}, start, at + 1, members)
    return _Node([member.node.value for member in members], start, at + 1, members)
