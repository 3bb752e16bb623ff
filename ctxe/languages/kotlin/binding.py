"""Kotlin, which shares Java's packages and adds functions outside classes, extensions and properties."""

from ctxe.graph import calls, members
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Sym, Unit, Values
from ctxe.languages.java.binding import Java
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import TYPE_KINDS
from ctxe.syntax.facts import Declared, Outline

_STANDARD = """\
Any Array ArrayList ByteArray Char Collection HashMap HashSet Int IntArray IntRange Iterator JvmField JvmOverloads
JvmStatic Lazy List Map MutableList MutableMap MutableSet Nothing Pair Regex Result Sequence Set Suppress TODO Throws
Triple Unit arrayOf buildList buildMap buildString check checkNotNull emptyList emptyMap emptySet error listOf
listOfNotNull mapOf maxOf minOf mutableListOf mutableMapOf mutableSetOf print println repeat require requireNotNull
runCatching setOf synchronized"""


class Kotlin(Java):
    has_extensions = True
    plain_items = True
    call_member = "invoke()"
    index_member = "get()"
    universal = Java.universal | {"javaClass"}
    builtins = Java.builtins | frozenset(_STANDARD.split())

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        if not name.endswith("()"):
            return super().in_file(r, unit, name, as_type)
        # Functions of one name in the file, the package and the imports are all overloads of each other.
        found = [*r.in_table(unit, f.FILE, name), *self.declared_in(r, unit.outline.package, name)]
        return list({hit.sym: hit for hit in found if hit.sym}.values()) or found[:1]

    def refine_member(self, r: Resolver, unit: Unit, receivers: Values, name: str, hits: list[Hit]) -> list[Hit]:
        found = next(iter(v.symbols(hits)), None)
        if not name.endswith("()") and (found is None or self._is_java_field(r, found)):
            for getter in (f"get{name[:1].upper()}{name[1:]}()", f"{name}()" if name.startswith("is") else ""):
                if getters := members.declared(r, unit, receivers, getter):
                    return getters[:1]
        if found:
            return hits
        if name.endswith("()"):  # a nested class is constructed, or a property holds a function
            plain = members.of(r, unit, receivers, name[:-2], extend=False)
            if callable_ := [hit for hit in plain if hit.sym and not self._is_java_field(r, hit.sym)]:
                return callable_
        return self.extensions(r, unit, receivers, name) or hits

    def _is_java_field(self, r: Resolver, sym: Sym) -> bool:
        return sym.unit.rules is not self and r.kind(sym) == "field"

    def extensions(self, r: Resolver, unit: Unit, receivers: Values, name: str) -> list[Hit]:
        """Those in sight: declared or imported here, in this package, or members of some class."""
        plain = name.removesuffix("()")
        if not r.project.ids(f"kotlin extension {plain}") or any(isinstance(each, v.Module) for each in receivers):
            return []
        visible = v.symbols(self.in_file(r, unit, name, False))
        for place in (f"extension {unit.path}", "member extension"):
            visible += r.project.keyed(f"kotlin {place} {plain}")
        fitting: list[tuple[int, Hit]] = []
        for sym in dict.fromkeys(visible):
            symbol = r.declared(sym)
            is_function = symbol.kind in ("function", "method")
            if symbol.flags & f.EXTENSION and is_function == name.endswith("()"):
                extended = r.owners(sym)
                given = calls.inferred(r, sym, extended, receivers)
                fitting.append((self._fit(r, receivers, extended), Hit(sym, (given,))))
        best = max((score for score, _ in fitting), default=-1)
        return [hit for score, hit in fitting if score == best and score >= 0]

    def _fit(self, r: Resolver, receivers: Values, extended: Values) -> int:
        scores = []
        for given in v.concrete(receivers):
            for wanted in extended:
                instance = r.instance(given.sym)[:1] if isinstance(given, v.Defined) else (given,)
                score = max((calls.suits(r, each, wanted) for each in instance), default=0)
                # A library's type may have ancestors that the graph does not know.
                scores.append(0 if score == calls.UNRELATED and isinstance(wanted, v.External) else score)
        return max(scores, default=0)

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        keys = []
        if symbol.flags & f.EXTENSION:
            place = f"extension {path}" if symbol.container == f.FILE else "member extension"
            keys = [f"kotlin extension {symbol.name}", f"kotlin {place} {symbol.name}"]
        if symbol.container != f.FILE or symbol.kind in TYPE_KINDS:
            return keys + super().keys(path, outline, symbol, owner)
        if not symbol.flags & f.HIDDEN:
            keys.append(f"java {outline.package} {symbol.name}{'()' if symbol.kind == 'function' else ''}")
        return keys

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        stem = path.rpartition("/")[2].partition(".")[0]
        return [*super().file_keys(path, outline), f"kotlin file {outline.package} {stem[:1].upper()}{stem[1:]}Kt"]


RULES = Kotlin
