"""Ruby's constants, which are found by the classes and modules around their use, in whichever file declares them."""

import re

from ctxe.graph import values as v
from ctxe.graph.by_name import ByName
from ctxe.graph.interfaces import Hit, Resolver, Sym, Unit, Values
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_MAX_PARTS = 8  # a module that more files reopen is a namespace, and has few methods of its own
_MAX_DECLARATIONS = 200


def _full_name(symbol: Declared) -> str:
    return next((key.removeprefix("ruby ") for key in symbol.keys if key.startswith("ruby ")), "")


class Ruby(ByName):
    extension = ".rb"
    has_extensions = True
    nests_by_name = True

    def _constant(self, r: Resolver, full: str) -> list[Hit]:
        """Of the files that open it, the one that is named after it."""
        ids = r.project.ids(f"ruby {full}")[:_MAX_DECLARATIONS]
        ending = "/" + re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", full.rpartition(".")[2]).lower() + ".rb"
        named = [each for each in ids if f"/{r.project.files[each >> f.LOCAL_ID_BITS].path}".endswith(ending)]
        return [Hit(r.project.symbol(each)) for each in (named or ids)[:1]]

    def in_namespace(self, r: Resolver, namespace: Sym, name: str) -> list[Hit]:
        return self._constant(r, f"{_full_name(r.declared(namespace))}.{name}") if name[:1].isupper() else []

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        if name[:1].isupper():
            return self._constant(r, name)
        return v.with_symbols(r.in_table(unit, f.FILE, name))

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        holders = [each.sym for each in receivers if isinstance(each, v.Defined)]
        return self.in_namespace(r, holders[0], name) if holders else []

    def parts(self, r: Resolver, sym: Sym) -> list[Sym]:
        key = f"ruby {_full_name(r.declared(sym))}"
        others = r.project.keyed(key) if len(r.project.ids(key)) <= _MAX_PARTS else []
        return [sym, *(each for each in others if each != sym)]

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        keys = super().keys(path, outline, symbol, owner)
        if not symbol.name[:1].isupper() or symbol.kind not in ("class", "module", "constant"):
            return keys
        around = _full_name(outline.symbols[symbol.container]) if symbol.container >= 0 else ""
        return [*keys, "ruby " + ".".join(filter(None, (around, owner, symbol.name)))]


RULES = Ruby
