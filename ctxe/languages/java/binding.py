"""Java's packages, which files declare and folders do not decide."""

from typing import Any

from ctxe.graph import members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Unit
from ctxe.graph.paths import enclosing
from ctxe.graph.values import Value, Values
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import TYPE_KINDS
from ctxe.syntax.facts import Declared, Outline

_LANG = """\
Appendable AutoCloseable Cloneable ClassLoader FunctionalInterface SafeVarargs StringBuffer ThreadLocal Void
Boolean Byte Character CharSequence Class Comparable Deprecated Double Enum Error Exception Float
IllegalArgumentException IllegalStateException Integer Iterable Long Math NullPointerException Number Object
Override Runnable RuntimeException Short String StringBuilder SuppressWarnings System Thread Throwable"""


class Java(Rules):
    implicit_receiver = True
    overloads = True
    accessors = True
    imports_symbols = True
    iterate_member = "iterator()"
    universal = frozenset(
        {"equals", "getClass", "hashCode", "toString", "Equals", "GetHashCode", "GetType", "ToString"}
    )
    builtins = frozenset(_LANG.split())

    def load(self, r: Resolver, unit: Unit, operation: int, written: str) -> list[Hit]:
        hits = self.module("")
        for name in written.split(".") if written else ():
            hits = members.of(r, unit, r.values_of(hits), name, extend=False)
        return hits

    def declared_in(self, r: Resolver, package: str, name: str) -> list[Hit]:
        if types := r.project.keyed(f"{self.family} {package} {name}"):
            return [(each, ()) for each in (types if name.endswith("()") else types[:1])]
        if name.endswith("Kt") and (files := r.project.ids(f"kotlin file {package} {name}")):
            return self.module(r.project.unit(files[0] >> f.LOCAL_ID_BITS))  # the class of its top-level functions
        inner = f"{package}.{name}".lstrip(".")
        return self.module(inner) if r.project.ids(f"{self.family} within {inner}") else []

    def in_module(self, r: Resolver, module: Any, name: str) -> list[Hit]:
        if isinstance(module, Unit):
            return members.in_table(r, module, f.FILE, name)
        return self.declared_in(r, module, name) or [(None, v.outside(f"{module}.{name}".lstrip(".")))]

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        r.project.consulted.update(((unit.id, name), (unit.id, "*")))
        named = name in unit.outline.tables[f.FILE]
        beside = [] if named else self.declared_in(r, unit.outline.package, name)
        beside = [(sym, held) for sym, held in beside if sym or isinstance(held[0][1], Unit)]  # but no inner package
        return beside or members.in_table(r, unit, f.FILE, name) or self.in_module(r, "", name)

    def is_outside(self, name: str) -> bool:
        return name in self.builtins or name.endswith(("Exception", "Error"))

    def shares_values(self, values: Values) -> bool:
        return False

    def signature_of(self, r: Resolver, instance: Value) -> Values:
        """A lambda implements an interface's one abstract method."""
        unit, position = instance[1]
        r.project.consulted.add((unit.id, "members of " + r.declared(instance[1]).name))
        names = unit.outline.tables.get(position, ()) if r.declared(instance[1]).kind == "interface" else ()
        hits = [hit for name in names for hit in members.of(r, unit, (instance,), name, extend=False)]
        abstract = [hit for hit in hits if hit[0] and r.declared(hit[0]).flags & f.STUB]
        return r.values_of(abstract) if len(abstract) == 1 else super().signature_of(r, instance)

    def package_of(self, outline: Outline, symbol: Declared) -> str | None:
        """None for a symbol that is not directly in a package."""
        return outline.package if symbol.container == f.FILE else None

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        package = self.package_of(outline, symbol)
        if package is not None and symbol.kind in TYPE_KINDS:
            return [f"{self.family} {package} {symbol.name}"]
        return [] if symbol.kind == "module" else super().keys(path, outline, symbol, owner)

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        packages = {self.package_of(outline, symbol) or "" for symbol in outline.symbols} - {""}
        around = {each for package in packages for each in enclosing(package) if each}
        return sorted(
            [
                *(f"{self.family} package {each}" for each in packages),
                *(f"{self.family} within {each}" for each in around),
            ]
        )


RULES = Java
