"""The declarations and uses in a folder of Scala, from the SemanticDB that Scala 3's compiler writes.

    python scalac.py FOLDER JARS

It prints the lines that compilers.py reads. A class and its companion are one symbol, as they are to ctxe.
A named argument of a constructor is a use of its field. The compiler does not record the calls that are implied, so
constructors, `apply` and the like are left out.
"""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# As in semanticdb.proto.
KINDS = {3: "method", 6: "method", 7: "type", 10: "class", 13: "class", 14: "trait"}
IMPLIED = ("<init>", "apply", "unapply", "unapplySeq", "update")
_ARGUMENT = re.compile(r"(?:#`<init>`|#copy|\.apply)\(\)\.\((\w+)\)$")
DEFINITION, VAL_OR_VAR = 2, 0x400 | 0x800


def message(data: bytes) -> dict[int, list]:
    """The fields of a protocol buffer, by number."""
    fields, at = defaultdict(list), 0

    def number() -> int:
        nonlocal at
        digits = re.compile(rb"[\x80-\xff]*.", re.DOTALL).match(data, at)[0]
        at += len(digits)
        return sum((each & 127) << 7 * place for place, each in enumerate(digits))

    while at < len(data):
        tag, value = number(), number()
        if tag & 7 == 2:
            value, at = data[at : at + value], at + value
        fields[tag >> 3].append(value)
    return fields


def first(fields: dict[int, list], number: int, otherwise: object = 0):
    return fields[number][0] if fields[number] else otherwise


def places(document: dict[int, list], lines: list[str]) -> Iterator[tuple[str, bool, int]]:
    """Each symbol that is written, whether it is defined there, and its line."""
    for each in map(message, document[6]):
        span, symbol = message(first(each, 1, b"")), each[2][0].decode()
        line, is_defined = first(span, 1), first(each, 3) == DEFINITION
        written = lines[line][first(span, 2) : first(span, 4)]
        if not is_defined and (made := re.fullmatch(r"(.*\b(\w+)#)`<init>`\(\)\.", symbol)) and made[2] in lines[line]:
            yield made[1], False, line + 1  # all that is recorded of `new Box(…)` when its type is inferred
        elif written and not (written == "self" and symbol.endswith("#")):
            is_named = not is_defined and lines[line][first(span, 4) :].lstrip().startswith("=")
            yield _ARGUMENT.sub(r"#\1.", symbol) if is_named else symbol, is_defined, line + 1


def main(root: Path, jars: str) -> None:
    with tempfile.TemporaryDirectory() as build:
        options = ["-usejavacp", "-nowarn", "-source:3.3", "-color:never", "-Xsemanticdb"]
        options += ["-sourceroot", root, "-d", build, "-Ystop-after:posttyper"]
        sources = [*root.rglob("*.scala"), *root.rglob("*.java")]
        subprocess.run(["java", "-Xss8m", "-cp", jars, "dotty.tools.dotc.Main", *options, *sources], check=True)
        written = sorted(Path(build).rglob("*.scala.semanticdb"))
        documents = [message(each) for file in written for each in message(file.read_bytes())[1]]
    described = {each[1][0].decode(): each for document in documents for each in map(message, document[5])}
    for document in documents:
        path = root / document[2][0].decode()
        for symbol, is_defined, line in places(document, path.read_text().split("\n")):
            symbol = re.sub(r"`(\w+)_=`\(\)\.$", r"\1().", symbol)  # a write to a variable
            it = described.get(symbol)
            if (
                it
                and it[5][0].decode() not in IMPLIED
                and not symbol.startswith("local")
                and (kind := KINDS.get(first(it, 3)))
            ):
                kind = "field" if kind == "method" and first(it, 4) & VAL_OR_VAR else kind
                one = symbol[:-1] if kind in ("class", "trait") else symbol
                print(kind if is_defined else "use", one, it[5][0].decode(), path, line, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
