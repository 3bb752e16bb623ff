"""Kotlin, which shares Java's packages and frameworks."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.syntax.definitions import Definition, Parameter, Parameters
from ctxe.syntax.parsing import BLANKS, Parsed, Syntax

_ONE_LINE = re.compile(rb"(?<![:\w])(?:class|interface|object)\b[^\n{]*+\{[^\n]*+")
_BARE_CLASS = re.compile(rb"(\n(?:\w+ )?class \w+) \{(\n+) ")
_DELEGATE = re.compile(rb"(\n +)by(?= )")  # on a line of its own
# On a line of its own: the word `constructor` of a primary one, with its modifiers, and a cast.
_UNREAD = re.compile(
    rb"(class \w++(?:<[^\n]*>)?(?=\n)|(?=\n +as\b))"
    rb"((?:\s++(?:@[\w.]++(?:\([^()]*+\))?|private|internal|protected|public|actual))*+\s++constructor(?=\()"
    rb"|\n +as\?? [\w.<>*?, ]+(?=\n))"
)
_DOLLARS = re.compile(rb'\$\$"[^"\n]*+"')
_CLOSER = re.compile(rb"(?<=[^\s{;,]) \}")


def _mask(source: bytes) -> bytes:
    # The grammar wants a line break or a semicolon before the `}` of a class, which one on a single line lacks.
    masked = _ONE_LINE.sub(lambda line: _CLOSER.sub(b";}", line[0]), source)
    # Under an annotation with arguments, it may take `class Name {` for a call. With a constructor it cannot.
    masked = _BARE_CLASS.sub(rb"\1()\2{", masked)
    masked = _UNREAD.sub(lambda found: found[1] + found[2].translate(BLANKS), masked)
    masked = masked.replace(b"..<", b".. ").replace(b"<*>::", b"   ::")
    masked = _DELEGATE.sub(rb"\1 =", masked)
    return _DOLLARS.sub(lambda string: string[0].replace(b"$", b" "), masked)


def _takes(parsed: Parsed, definition: Definition, function: Node, listing: Node) -> Parameters:
    found: list[Parameter] = []
    more_positional = False
    for child in listing.children:
        if child.type == "parameter":
            name = parsed.text(child.named_children[0])
            found.append(Parameter(name, required=not more_positional, by_position=not more_positional))
        elif child.type == "=" and found:
            found[-1] = replace(found[-1], required=False)
        elif child.type == "parameter_modifiers" and "vararg" in parsed.text(child):
            more_positional = True
    return Parameters(tuple(found), more_positional)


KOTLIN = Syntax("kotlin", __file__, mask=_mask, overloads=True, takes=_takes)
