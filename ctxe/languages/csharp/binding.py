"""C#'s namespaces, which are Java's packages but nest; its partial types; and its extension methods."""

from ctxe.graph import calls, members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Sym, Unit, Values
from ctxe.graph.paths import enclosing
from ctxe.languages.java.binding import Java
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_GLOBAL_USINGS = "csharp global usings"


class CSharp(Java):
    has_extensions = True
    spreads_arrays = True
    accessors = False
    iterate_member = "GetEnumerator"
    builtins = frozenset({"nameof", "_"})

    def _around(self, r: Resolver, namespace: str, name: str) -> list[Hit]:
        return next((hits for each in enclosing(namespace) if (hits := self.declared_in(r, each, name))), [])

    def in_namespace(self, r: Resolver, namespace: Sym, name: str) -> list[Hit]:
        number = r.declared(namespace).value
        return self._around(r, f.name_of(namespace.unit.expressions[number]), name) if number else []

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        r.project.consulted.add((unit.id, "*"))
        hits = self._around(r, unit.outline.package, name) or r.in_table(unit, f.FILE, name)
        for path in r.project.paths(_GLOBAL_USINGS) if not hits else ():
            hits = hits or r.in_table(r.project.at(path), f.EXPORTS, name)
        return hits or self.outside(name)

    def parts(self, r: Resolver, sym: Sym) -> list[Sym]:
        symbol = r.declared(sym)
        others = [
            each for key in symbol.keys if key.startswith("csharp ") for each in r.project.keyed(key) if each != sym
        ]
        shape = (symbol.kind, len(symbol.generics))
        return [sym, *(each for each in others if (r.kind(each), len(r.declared(each).generics)) == shape)]

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        hits: list[Hit] = []
        for sym in members.extensions_for(r, f"csharp extension {name}", receivers):
            extended = r.owners(sym)
            if any(calls.extends(r, each, receivers) for each in extended):
                hits.append(Hit(sym, ({each.name: receivers for each in extended if isinstance(each, v.Variable)},)))
        if not hits and name == "Value" and any(isinstance(each, v.Instance) for each in receivers):
            return v.holding(receivers)  # of a struct that may be null
        return hits

    def package_of(self, outline: Outline, symbol: Declared) -> str | None:
        if symbol.container == f.FILE:
            return outline.package
        above = outline.symbols[symbol.container]
        return f.name_of(outline.expressions[above.value]) if above.kind == "module" and above.value else None

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        extension = [f"csharp extension {symbol.name}"] if symbol.flags & f.EXTENSION else []
        return super().keys(path, outline, symbol, owner) + extension

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        return super().file_keys(path, outline) + ([_GLOBAL_USINGS] if f.EXPORTS in outline.wildcards else [])


RULES = CSharp
