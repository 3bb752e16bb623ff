"""Java's packages, which files declare and folders do not decide."""

from ctxe.graph import members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Unit, Values
from ctxe.graph.paths import enclosing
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

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        hits = self.module("")
        for name in wanted.module.split(".") if wanted.module else ():
            hits = members.of(r, unit, r.values_of(hits), name, extend=False)
        return hits

    def declared_in(self, r: Resolver, package: str, name: str) -> list[Hit]:
        if types := r.project.keyed(f"{self.family} {package} {name}"):
            return [Hit(each) for each in (types if name.endswith("()") else types[:1])]
        if name.endswith("Kt") and (paths := r.project.paths(f"kotlin file {package} {name}")):
            return self.module(r.project.at(paths[0]))  # the class of its top-level functions
        inner = f"{package}.{name}".lstrip(".")
        return self.module(inner) if r.project.ids(f"{self.family} within {inner}") else []

    def in_module(self, r: Resolver, module: Unit | str, name: str) -> list[Hit]:
        if isinstance(module, Unit):
            return r.in_table(module, f.FILE, name)
        return self.declared_in(r, module, name) or self.outside(f"{module}.{name}".lstrip("."))

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        r.project.consulted.update(((unit.id, name), (unit.id, "*")))
        named = name in unit.outline.tables[f.FILE]
        beside = [] if named else self.declared_in(r, unit.outline.package, name)
        if (
            beside
            and isinstance(inner := next(iter(beside[0].values), None), v.Module)
            and isinstance(inner.where, str)
        ):
            beside = []  # an inner package is not in sight
        return beside or r.in_table(unit, f.FILE, name) or self.in_module(r, "", name)

    def is_outside(self, name: str) -> bool:
        return name in self.builtins or name.endswith(("Exception", "Error"))

    def shares_values(self, values: Values) -> bool:
        return False

    def signature_of(self, r: Resolver, instance: v.Instance) -> Values | None:
        """A lambda implements an interface's one abstract method."""
        names = members.names_in(r, instance.sym) if r.kind(instance.sym) == "interface" else ()
        hits = [hit for name in names for hit in members.declared(r, instance.sym.unit, (instance,), name)]
        abstract = [hit for hit in hits if hit.sym and r.declared(hit.sym).flags & f.STUB]
        return r.values_of(abstract) if len(abstract) == 1 else None

    def package_of(self, outline: Outline, symbol: Declared) -> str | None:
        """None for a symbol that is not directly in a package."""
        return outline.package if symbol.container == f.FILE else None

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        package = self.package_of(outline, symbol)
        if package is not None and symbol.kind in TYPE_KINDS:
            return [f"{self.family} {package} {symbol.name}", *self._full_name(outline, symbol)]
        if symbol.kind == "module":
            return []
        return [*super().keys(path, outline, symbol, owner), *self._full_name(outline, symbol)]

    def _full_name(self, outline: Outline, symbol: Declared) -> list[str]:
        """The key by which a mapper's XML finds a type, or a method of an interface."""
        above = outline.symbols[symbol.container] if symbol.container >= 0 else None
        if self.family != "java" or (above and (above.kind, symbol.kind) != ("interface", "method")):
            return []
        return ["jvm " + ".".join(filter(None, (outline.package, above.name if above else "", symbol.name)))]

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        packages = {self.package_of(outline, symbol) or "" for symbol in outline.symbols} - {""}
        around = {each for package in packages for each in enclosing(package) if each}
        keys = [f"package {each}" for each in packages] + [f"within {each}" for each in around]
        return sorted(f"{self.family} {key}" for key in keys)


RULES = Java
