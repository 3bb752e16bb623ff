"""The files of Vue, Svelte and Astro, where scripts and markup share a file.

The mask keeps the scripts, and makes each expression of the template a statement where it stands.
"""

import re
from collections.abc import Iterator

from ctxe.syntax.parsing import BLANKS

_ATTRIBUTES = rb"""(?:[^>"']|"[^"]{0,500}"|'[^']{0,500}'){0,500}+"""
_ASIDE = re.compile(rb"<(script|style|i18n)\b%s>|<!--" % _ATTRIBUTES, re.IGNORECASE)
_FRONT_MATTER = re.compile(rb"\A\s*+---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)
_TAG = re.compile(rb"<((?:[A-Z]\w*+|[a-z]\w*+(?:-\w++)++))(?=[\s/>.])")

_VUE_CODE = re.compile(rb"""\{\{(.{1,2000}?)\}\}|(?<=\s)((?:v-|[:@#])[\w:.\[\]@-]*+)=("[^"]*+"|'[^']*+')""", re.DOTALL)
_VUE_LOOP = re.compile(rb"\s*+\(?\s*+(\w+|\{[^{}]*+\})[^{}]*?\s(?:in|of)\s")
_SVELTE_KEYWORD = re.compile(rb"\s*+(?:[#:@]\w++(?: if\b)?|\.\.\.)")
_SVELTE_BINDING = re.compile(rb"\s(?:as|then|catch)\s")
_SVELTE_NO_CODE = re.compile(rb"\s*+(?:/|:then|:catch|:else\s*+$|#snippet|$)")
_SVELTE_DIRECTIVE = re.compile(rb"\s(?:use|transition|in|out|animate):(\w+)")
_SVELTE_STORE = re.compile(rb"(?<![\w$.])\$(?!(?:state|derived|effect|props|bindable|inspect|host)\b)(?=[A-Za-z_])")
_BRACE = re.compile(rb"[{}]")


def _split(source: bytes, language: str) -> tuple[bytearray, bytes]:
    """The scripts alone, and the template alone."""
    scripts, template = bytearray(source.translate(BLANKS)), bytearray(source)
    position = 0
    if language == "astro" and (front := _FRONT_MATTER.match(source)):
        scripts[front.start(1) : front.end(1)] = front[1]
        template[: front.end()], position = front[0].translate(BLANKS), front.end()
    while opening := _ASIDE.search(source, position):
        ending = rb"</%s\s*>" % opening[1] if opening[1] else rb"-->"
        closing = re.compile(ending, re.IGNORECASE).search(source, opening.end())
        if opening[0].endswith(b"/>") or closing is None:
            end = position = opening.end() if opening[0].endswith(b"/>") else len(source)
        else:
            end, position = closing.span()
        if (opening[1] or b"").lower() == b"script" and b"json" not in opening[0]:
            scripts[opening.end() : end] = source[opening.end() : end]
            scripts[opening.start()] = ord(";")  # what came before is finished
        template[opening.start() : position] = source[opening.start() : position].translate(BLANKS)
    return scripts, bytes(template)


def component_tags(source: bytes, language: str) -> Iterator[tuple[int, str]]:
    """The byte and the name of each tag that may be a component."""
    for tag in _TAG.finditer(_split(source, language)[1]):
        if language == "vue" or tag[1][:1].isupper():
            yield tag.start(1), tag[1].decode()


def mask_vue(source: bytes) -> bytes:
    masked, template = _split(source, "vue")
    first, last = template.find(b"<template"), template.rfind(b"</template>")
    # The template is a block, so that its variables are local. A script inside it would be local too.
    is_block = 0 <= first < last and not masked[first:last].strip()
    for found in _VUE_CODE.finditer(template):
        if found[1]:
            masked[found.start() : found.end()] = b";[" + found[1] + b"];"
            continue
        name, code = found[2], found[3][1:-1]
        start, end = found.span(3)
        if name == b"v-for" and is_block and (loop := _VUE_LOOP.match(code)) and loop.end() - loop.end(1) > 2:
            head = bytearray(code[: loop.end()].translate(BLANKS))
            head[loop.start(1) : loop.end(1)], head[-3:-1] = loop[1], b"]="
            masked[found.start() : end] = b";var  [" + head + code[loop.end() :] + b";"
        elif name.startswith((b"@", b"v-on:")):
            masked[start - 1 : end] = b";{" + code + b"}"
        elif not name.startswith((b"#", b"v-slot", b"v-for")):
            masked[start - 1 : end] = b";[" + code + b"]"
    if is_block:
        masked[first : first + 2], masked[last] = b";{", ord("}")
    return bytes(masked)


def _braced(template: bytes) -> Iterator[tuple[int, int]]:
    """Where each outermost `{` and its `}` are."""
    depth = start = 0
    for brace in _BRACE.finditer(template):
        if brace[0] == b"{":
            start = start if depth else brace.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, brace.start()


def _keep(masked: bytearray, start: int, code: bytes) -> None:
    """Make an array of the code that follows the byte at `start`."""
    masked[start : start + len(code) + 2] = b"[" + code + b"]"
    if masked[start - 1 : start] == b" ":
        masked[start - 1] = ord(";")


def mask_svelte(source: bytes) -> bytes:
    masked, template = _split(source, "svelte")
    for directive in _SVELTE_DIRECTIVE.finditer(template):
        masked[directive.start(1) - 1 : directive.end()] = b";" + directive[1]
    for start, end in _braced(template):
        code = template[start + 1 : end]
        if _SVELTE_NO_CODE.match(code):
            continue
        if keyword := _SVELTE_KEYWORD.match(code):
            if keyword[0].strip() in (b"#each", b"#await") and (binding := _SVELTE_BINDING.search(code)):
                code = code[: binding.start()]
            code = keyword[0].translate(BLANKS) + code[keyword.end() :]
        _keep(masked, start, code)
    return _SVELTE_STORE.sub(b" ", bytes(masked))


def mask_astro(source: bytes) -> bytes:
    masked, template = _split(source, "astro")
    for start, end in _braced(template):
        _keep(masked, start, template[start + 1 : end])
    return bytes(masked)
