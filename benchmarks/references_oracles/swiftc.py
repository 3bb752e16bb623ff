"""The declarations and uses in a folder that is one Swift module, from the index that swiftc writes.

    python swiftc.py FOLDER

It prints the lines that compilers.py reads.
"""

import ctypes as c
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# As in indexstore.h.
KINDS = {5: "enum", 6: "struct", 7: "class", 8: "interface", 11: "type", 12: "function", 13: "variable", 15: "constant"}
KINDS |= dict.fromkeys((16, 17, 18, 22), "method") | dict.fromkeys((14, 19, 20, 21), "field")
DEFINITION, REFERENCE, IMPLICIT = 2, 4, 256
GENERIC_PARAMETER = 1013
LOCAL = 1 << 7


class Text(c.Structure):
    _fields_ = (("data", c.c_void_p), ("length", c.c_size_t))


def occurrences(library: c.CDLL, store: Path, record: str) -> list[tuple[str, str, str, int]]:
    def call(name: str, result: type | None, *arguments: object):
        function = getattr(library, f"indexstore_{name}")
        function.restype = result
        value = function(*(c.c_void_p(each) if isinstance(each, int) else each for each in arguments))
        return c.string_at(value.data, value.length).decode() if result is Text else value

    found = []

    @c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_void_p)
    def note(_: int, occurrence: int) -> bool:
        symbol, line, column = call("occurrence_get_symbol", c.c_void_p, occurrence), c.c_uint(), c.c_uint()
        call("occurrence_get_line_col", None, occurrence, c.byref(line), c.byref(column))
        roles, name = call("occurrence_get_roles", c.c_uint64, occurrence), call("symbol_get_name", Text, symbol)
        kind = KINDS.get(call("symbol_get_kind", c.c_int, symbol))
        is_local = call("symbol_get_properties", c.c_uint64, symbol) & LOCAL
        is_generic = call("symbol_get_subkind", c.c_int, symbol) == GENERIC_PARAMETER
        is_accessor = ":" in name.partition("(")[0]
        if (
            kind
            and roles & (DEFINITION | REFERENCE)
            and not (roles & IMPLICIT or is_local or is_generic or is_accessor)
        ):
            usr = call("symbol_get_usr", Text, symbol)
            found.append((kind if roles & DEFINITION else "use", usr, name.partition("(")[0], line.value))
        return True

    opened = call("store_create", c.c_void_p, bytes(store), None)
    reader = call("record_reader_create", c.c_void_p, opened, record.encode(), None)
    call("record_reader_occurrences_apply_f", c.c_bool, reader, None, note)
    return found


def main(root: Path) -> None:
    files = {each.name: each for each in root.rglob("*.swift") if each.name != "Package.swift"}
    swiftc = Path(shutil.which("swiftc")).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch) / "index"
        options = ["-typecheck", "-module-name", root.name, "-package-name", root.name, "-suppress-warnings"]
        options += [word for name in files for word in ("-o", f"{name}.o")]
        options += ["-index-store-path", store]
        subprocess.run(
            [swiftc.with_name("swift-frontend"), "-frontend", *options, *files.values()], cwd=scratch, check=True
        )
        library = c.CDLL(swiftc.parents[1] / "lib/libIndexStore.so")
        for record in sorted(store.glob("*/records/*/*")):
            path = files.get(record.name.rpartition("-")[0])
            for kind, usr, name, line in occurrences(library, store, record.name) if path else ():
                print(kind, usr, name, path, line, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
