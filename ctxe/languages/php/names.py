"""PHP's names, which a file settles by itself from its `namespace` and `use` lines, and the types in doc comments.

A full name is in lower case where it is looked up. A function's ends in "()" and a constant's in "#", since the three
kinds may share a name. "|" parts the names to try: an unqualified function is in this namespace, or else global.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

CLASS, FUNCTION, CONSTANT = "", "()", "#"
_SUFFIXES = {"function": FUNCTION, "const": CONSTANT}
_SCALARS = frozenset("string int integer float bool boolean".split())
_NO_CLASS = frozenset("mixed null void never true false object callable resource scalar numeric array-key".split())
_LISTS = frozenset("array list iterable non-empty-array non-empty-list".split())
_TAG = re.compile(rb"@(?:phpstan-|psalm-)?([a-z-]+)[ \t]+([^\n]*)")
_WORD = re.compile(r"[$\\\w-]+")
_MAX_NESTING = 6


@dataclass
class Known:
    aliases: dict[str, str] = field(default_factory=dict)  # what `use` has brought into this namespace
    documented: tuple[int, str, Expr] = (
        0,
        "",
        NOTHING,
    )  # the last @var: the byte that it holds until, its name and type


def open_namespace(r: Reader, name: str) -> None:
    r.namespace = name + "\\" if name else ""
    r.state(Known).aliases = {}


def full_name(r: Reader, written: str, kind: str = CLASS) -> str:
    namespace, aliases = r.namespace, r.state(Known).aliases
    if written.startswith("\\"):
        return written[1:] + kind
    first, separator, rest = written.partition("\\")
    if separator:
        head = namespace[:-1] if first == "namespace" else aliases.get(first.lower(), namespace + first)
        return f"{head}\\{rest}{kind}".lstrip("\\")
    if alias := aliases.get(written.lower() + kind):
        return alias
    if kind != CLASS and namespace:
        return f"{namespace}{written}{kind}|{written}{kind}"
    return f"{namespace}{written}{kind}"


def declare(r: Reader, name: Node | None, kind: str = CLASS) -> int | None:
    index = r.symbol(name)
    if index is not None:
        r.put(f.FILE, f"{r.namespace}{r.text(name)}{kind}".lower(), f.Symbol(index))
    return index


def use(r: Reader, node: Node) -> None:
    group = node.child_by_field_name("body")
    prefix = r.text(parts(node)[0]) + "\\" if group else ""
    kind = _SUFFIXES.get(r.text(node.child_by_field_name("type")), CLASS)
    for clause in parts(group or node):
        if not parts(clause):
            continue
        own_kind = _SUFFIXES.get(r.text(clause.child_by_field_name("type")), kind)
        kind = kind if group else own_kind
        path = parts(clause)[0]
        last, written = last_name(path), (prefix + r.text(path)).lstrip("\\")
        alias = r.text(clause.child_by_field_name("alias") or last)
        r.state(Known).aliases[alias.lower() + own_kind] = written + own_kind
        r.imported(r.refer(f.Import(written + own_kind), last, f.AS_IMPORT), clause, written)


def last_name(node: Node) -> Node:
    return node.named_children[-1] if node.named_child_count else node


def own_type(r: Reader, word: str) -> Expr | None:
    """What `self`, `static` and `parent` stand for."""
    this = r.scope.this
    if word in ("static", "$this"):
        return this
    if word == "self":
        return this.bound if isinstance(this, f.TypeVariable) else this
    return f.Super(this) if word == "parent" else None


def named(r: Reader, node: Node, kind: str, how: int) -> Expr:
    """A reference to a class, a function or a constant."""
    return r.refer(f.Import(full_name(r, r.text(node), kind)), last_name(node), how)


def doc_tags(r: Reader, comment: Node | None) -> Iterator[tuple[str, str, int]]:
    """Each tag of a doc comment, the text after it, and the byte where that text starts."""
    if comment is not None and comment.type == "comment" and r.source.startswith(b"/**", comment.start_byte):
        for tag in _TAG.finditer(r.source, comment.start_byte, comment.end_byte):
            yield tag[1].decode(), tag[2].decode("ascii", "replace").removesuffix("*/"), tag.start(2)


def doc_type(r: Reader, text: str, byte: int) -> tuple[Expr, str]:
    """The type at the start of a tag's text, and the text after it."""
    value, end = _alternatives(r, text, byte, 0, 0)
    return value, text[end:].strip()


def _alternatives(r: Reader, text: str, byte: int, at: int, depth: int) -> tuple[Expr, int]:
    found = []
    while True:
        value, at = _one_type(r, text, byte, at, depth)
        found.append(value)
        if text[at : at + 1] not in ("|", "&"):
            return f.union(found), at
        at += 1


def _one_type(r: Reader, text: str, byte: int, at: int, depth: int) -> tuple[Expr, int]:
    while text[at : at + 1] in ("?", " "):
        at += 1
    word = _WORD.match(text, at)
    if word is None or depth > _MAX_NESTING or (word[0].startswith("$") and word[0] != "$this"):
        return NOTHING, at
    arguments, at = [], word.end()
    if text.startswith("<", at):
        while text[at : at + 1] in ("<", ","):
            argument, at = _alternatives(r, text, byte, at + 1, depth + 1)
            arguments.append(argument)
        at += 1
    elif text.startswith("{", at):  # the shape of an array
        at = text.rfind("}") + 1 or len(text)
    value = _word_type(r, word[0], byte + word.start(), arguments)
    while text.startswith("[]", at):
        value, at = f.builtin("list", value), at + 2
    return value, at


def _word_type(r: Reader, word: str, byte: int, arguments: list[Expr]) -> Expr:
    if bound := r.look_up(word):  # `$this` is never in a scope, so this is a @template
        return bound.value
    if own := own_type(r, word):
        return own
    if word in _LISTS:
        return f.builtin("list", *arguments[-1:])
    if word in _SCALARS:
        return f.builtin(word)
    if word == "class-string" and arguments:
        return f.builtin("Class", arguments[0])
    if word in _NO_CLASS or "-" in word or word[0].isdigit():
        return NOTHING
    value, last = f.Import(full_name(r, word)), word.rpartition("\\")[2]
    r.refer_at(value, f.AS_TYPE, byte + len(word) - len(last), last)
    if last == "Collection" and arguments:  # a library's, whose first argument is the key
        return f.union([f.Type(value, tuple(arguments)), f.builtin("list", arguments[-1])])
    return f.Type(value, tuple(arguments))
