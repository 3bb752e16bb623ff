"""The text that an expression makes, as a Text: its literal pieces, and what stands between them."""

import re
from bisect import bisect_left
from functools import cached_property

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.definitions import VALUE_KINDS
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import child, parts
from ctxe.syntax.reader import Reader
from ctxe.syntax.wiring.nodes import CALLS, FUNCTIONS, NAMES, Call, Tree, plain

Pieces = list[str | Expr]

STRINGS = frozenset(
    "string template_string string_literal raw_string_literal verbatim_string_literal interpreted_string_literal "
    "interpolated_string_expression encapsed_string bare_symbol sigil".split()
)
_SYMBOLS = ("simple_symbol", "hash_key_symbol", "property_identifier")
_DELIMITERS = frozenset(
    "string_start string_end interpolation_start interpolation_brace interpolation_quote sigil_name".split()
)
_JOINS = ("binary_expression", "binary_operator", "additive_expression", "binary")
_FORMATTERS = frozenset({"format", "Format", "Sprintf", "sprintf", "formatted"})
_PLACEHOLDER = re.compile(r"%[sdv]|\{\d*\}")
_BUILDS_A_PATH = re.compile(r"(?i)append|join|ur[li]|path|resolve|endpoint")
_NAMES_A_ROUTE = frozenset({"reverse", "reverse_lazy", "route", "url_for"})
_KEEPS_TEXT = frozenset({"toString", "ToString", "String", "to_string", "to_owned", "as_str", "clone", "into"})
_MAX_DEPTH = 8
_MAX_BYTES = 300
_MAX_ENTRIES = 200


def literal(text: str) -> Expr:
    return f.Text((text,))


def joined(pieces: Pieces) -> Expr:
    texts, between = [""], []
    for piece in pieces:
        if isinstance(piece, str):
            texts[-1] += piece
        else:
            between.append(piece)
            texts.append("")
    return f.Text(tuple(texts), tuple(between))


class Texts:
    def __init__(self, r: Reader, tree: Tree) -> None:
        self.r = r
        self.tree = tree
        self._read = list(r.references)  # by the dialect: the rules add more

    @cached_property
    def _references(self) -> dict[int, Expr]:
        return {each.byte: each.value for each in self._read if each.kind not in (-1, f.AS_KEY)}

    @cached_property
    def _bytes(self) -> list[int]:
        return sorted(self._references)

    def reference_at(self, byte: int) -> Expr:
        return self._references.get(byte, NOTHING)

    def callee_at(self, byte: int) -> Expr:
        """The reference of a call holds the whole call."""
        if not isinstance(value := self.reference_at(byte), f.Call):
            return value
        return (
            value.callee.of
            if isinstance(value.callee, f.Member) and value.callee.name == f.CONSTRUCTOR
            else value.callee
        )

    def named_by(self, node: Node) -> Expr:
        """What the last name in this node refers to. Nothing, for a local variable."""
        last = bisect_left(self._bytes, node.end_byte) - 1
        if last < 0 or self._bytes[last] < node.start_byte:
            return NOTHING
        return self.callee_at(self._bytes[last])

    def of(self, node: Node) -> Expr:
        return joined(self._pieces(node, 0, is_whole=True))

    def _pieces(self, node: Node, depth: int, is_whole: bool = False) -> Pieces:
        node = plain(node)
        if depth > _MAX_DEPTH or node.type in FUNCTIONS:
            return [NOTHING]
        if node.type in _SYMBOLS:
            return [self.tree.text(node).lstrip(":")]
        if node.type in STRINGS:
            return self._string(node, depth)
        if node.type in _JOINS and child(node, "+", "."):
            return [piece for each in parts(node) for piece in self._pieces(each, depth + 1)]
        if node.type in _JOINS and child(node, "%"):
            return self._formatted(parts(node)[0], self.tree.items(parts(node)[-1]), depth)
        if node.type in CALLS:
            call = self.tree.call(node)
            return self._result(call, depth, is_whole) if call else [NOTHING]
        if node.type in NAMES and (value := self.tree.value_of(node)):
            return self._pieces(value, depth + 1, is_whole)
        is_a_name = re.fullmatch(rb"[\w$.:>\\-]+", self.tree.raw(node))
        return [self.named_by(node) if is_a_name else NOTHING]

    def _string(self, node: Node, depth: int) -> Pieces:
        if node.end_byte - node.start_byte > _MAX_BYTES:
            return [NOTHING]
        pieces: Pieces = []
        for each in parts(node):
            if each.type.endswith(("content", "fragment", "sequence")):
                pieces.append(self.tree.text(each))
            elif each.type == "interpolated_identifier":
                value = self.tree.value_of(each)
                pieces += self._pieces(value, depth + 1) if value else [self.named_by(each)]
            elif each.type.startswith(("interpolat", "template_sub")) and each.type not in _DELIMITERS:
                inner = [part for part in parts(each) if part.type not in _DELIMITERS]
                pieces += self._pieces(inner[0], depth + 1) if inner else []
            elif each.type not in _DELIMITERS:
                pieces += self._pieces(each, depth + 1)
        return pieces

    def _formatted(self, template: Node, values: list[Node], depth: int) -> Pieces:
        pieces: Pieces = []
        waiting = iter(values)
        for piece in self._pieces(template, depth + 1):
            if not isinstance(piece, str):
                pieces.append(piece)
                continue
            first, *rest = _PLACEHOLDER.split(piece)
            pieces.append(first)
            for text in rest:
                value = next(waiting, None)
                pieces += [*(self._pieces(value, depth + 1) if value else [NOTHING]), text]
        return pieces

    def _result(self, call: Call, depth: int, is_whole: bool) -> Pieces:
        if call.name in _FORMATTERS and call.receiver is not None and call.receiver.type in STRINGS:
            return self._formatted(call.receiver, call.arguments, depth)
        if call.name in _FORMATTERS and call.arguments:
            values = [] if call.node.type == "macro_invocation" else call.arguments[1:]  # a macro's are loose tokens
            return self._formatted(call.arguments[0], values, depth)
        if call.name in _KEEPS_TEXT and call.receiver is not None and not call.arguments:
            return self._pieces(call.receiver, depth + 1, is_whole)
        if not is_whole or call.name in _NAMES_A_ROUTE or not _BUILDS_A_PATH.search(call.name):
            return [NOTHING]
        return self._path(call, depth)

    def _path(self, call: Call, depth: int) -> Pieces:
        """`base.join("users", id)` or `new URL("/users", base)`: a path below a base that is not known."""
        given = [self._pieces(item, depth + 1) for each in call.arguments for item in self.tree.items(each)]
        spelled = [at for at, each in enumerate(given) if any(isinstance(piece, str) for piece in each)]
        if not spelled:
            return [NOTHING]
        is_one_path = any(isinstance(piece, str) and "/" in piece for piece in given[spelled[0]])
        steps = given[spelled[0] : spelled[-1] + 1] if is_one_path else given[spelled[0] :]
        if is_one_path and len(steps) == 1 and not (isinstance(steps[0][0], str) and "://" not in steps[0][0]):
            return steps[0]  # it has its base already
        return [NOTHING, *(piece for each in steps for piece in ("/", *each))]

    def note_constants(self) -> None:
        """Give each constant, and each object of constants, its text, so that other files can build on it."""
        for draft in self.r.symbols:
            it = draft.definition
            if it.kind in VALUE_KINDS and it.end_byte and _may_hold_text(it.signature):
                value = self.tree.assigned_value(self.tree.at(it.name_byte, it.name_byte + len(it.name.encode())))
                draft.text = self._constant(value, 0) if value else NOTHING

    def _constant(self, node: Node, depth: int) -> Expr:
        if node.type in STRINGS or node.type in _JOINS:
            return self.of(node)
        if node.type != "object" or depth > 2 or node.named_child_count > _MAX_ENTRIES:
            return NOTHING
        entries = {name: self._constant(value, depth + 1) for name, value in self.tree.fields(node).items()}
        known = {name: value for name, value in entries.items() if value is not NOTHING}
        return f.object_of(list(known.items())) if known else NOTHING


def _may_hold_text(signature: str) -> bool:
    return '"' in signature or "'" in signature or "`" in signature or signature.endswith("=")
