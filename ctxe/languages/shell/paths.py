"""The path that a word of shell makes, from the root of the workspace, with a HOLE for each part that is not known."""

import posixpath
import re

from tree_sitter import Node

from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

HOLE, ROOT = "\0", "\1"  # the second starts a path that is known to be inside the workspace
_MAX_DEPTH = 12
_MAX_LENGTH = 300
_THIS_FILE = frozenset({"0", "BASH_SOURCE", "BASH_ARGV0", "ZSH_ARGZERO", "BATS_TEST_FILENAME"})
_SAME_PATH = frozenset({"readlink", "greadlink", "realpath", "grealpath", "echo"})
_EXPANSION = re.compile(r"\$\{?(\w+)(?:\[0\])?(.*?)\}?")


class Variables(dict[str, str]):
    """The path that each variable of the file was last given."""


def path_of(r: Reader, node: Node | None, depth: int = 0) -> str:
    if node is None or depth > _MAX_DEPTH or node.end_byte - node.start_byte > _MAX_LENGTH:
        return HOLE
    if node.type in ("word", "string_content", "raw_string", "number"):
        return r.text(node).strip("'").replace("~", HOLE)
    if node.type in ("string", "concatenation"):
        return "".join(path_of(r, each, depth + 1) for each in parts(node))[-_MAX_LENGTH:]
    if node.type in ("simple_expansion", "expansion"):
        return _expanded(r, node, depth)
    return _printed(r, node, depth) if node.type == "command_substitution" else HOLE


def _folder(path: str) -> str:
    head, _, last = path.rpartition("/")
    return f"{path}/.." if last in ("", ".", "..") else head if head and HOLE not in last else HOLE


def _expanded(r: Reader, node: Node, depth: int) -> str:
    text, own = r.text(node).strip(), f"{ROOT}/{r.path}"
    found = _EXPANSION.fullmatch(text.replace("(%):-%x", "0").replace("(%):-%N", "0").replace("${${0}", "${0"))
    if found is None:
        return HOLE
    name, change = found.groups()
    path = own if name in _THIS_FILE else r.state(Variables).get(name, HOLE)
    if name == "BATS_TEST_DIRNAME":
        path = posixpath.dirname(own)
    if change.startswith((":-", ":=", "-", "=")):
        return path if path != HOLE or node.named_child_count < 2 else path_of(r, parts(node)[-1], depth + 1)
    if not re.fullmatch(r"(?:%(?:/\*)+|%/|:[AaPh]|:\?.*)*", change):
        return HOLE
    for _ in range(change.count("/*") + change.count(":h")):
        path = _folder(path)
    return path


def _printed(r: Reader, node: Node, depth: int) -> str:
    """By `$(dirname …)`, `$(cd … && pwd)` and the like."""
    commands, waiting = [], parts(node)[::-1]
    while waiting:
        each = waiting.pop()
        commands += [each] if each.type == "command" else []
        waiting += parts(each)[::-1] if each.type in ("list", "redirected_statement") else []
    folder, printed = HOLE, HOLE
    for command in commands:
        given = [it for it in command.children_by_field_name("argument") if not r.text(it).startswith("-")]
        name = r.text(command.child_by_field_name("name")).rpartition("/")[2]
        if name in ("builtin", "command") and given:
            name = r.text(given.pop(0))
        path = path_of(r, given[-1], depth + 1) if given else HOLE
        if name in ("cd", "pushd"):
            folder = path if path.startswith((ROOT, HOLE, "/")) else f"{folder}/{path}"
        elif name not in ("exit", "return", "true", "unset", "popd"):
            printed = _output(name, path, folder, r.text(command))
    return printed


def _output(name: str, path: str, folder: str, text: str) -> str:
    if name == "git":
        return ROOT if "--show-toplevel" in text else HOLE
    return folder if name == "pwd" else _folder(path) if name == "dirname" else path if name in _SAME_PATH else HOLE
