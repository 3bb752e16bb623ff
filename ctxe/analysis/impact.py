"""How far a change to some symbols reaches."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ctxe.analysis.runners import is_runnable
from ctxe.graph.rows import Reference, Symbol
from ctxe.graph.walks import Step, walk
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.query.uses import SURE, best_first, is_fully_bound, is_test, relatives, uses_of
from ctxe.syntax.definitions import TYPE_KINDS

Risk = Literal["low", "medium", "high", "unknown"]
MEDIUM_DEPENDENTS, HIGH_DEPENDENTS, HIGH_FILES = 5, 30, 10
NEAR = 2  # references between a test and the code that it is close to


@dataclass(frozen=True)
class Dependent:
    symbol: Symbol | None  # None for code at the top of a file
    site: Reference
    distance: int


@dataclass(frozen=True)
class Reach:
    dependents: list[Dependent]  # outside tests, nearest first
    tests: list[str]  # nearest first
    guesses: list[Reference]  # uses of the changed symbols that match by name alone


def reach(index: Index, changed: Sequence[Symbol], depth: int, sites: Sequence[Reference] = ()) -> Reach:
    """sites are further uses at distance 1: those of symbols that have been removed."""
    ids = list(dict.fromkeys(symbol.id for symbol in changed))
    seeds: list[int | str] = [*ids]
    direct = dict.fromkeys([*uses_of(index, ids), *sites])
    reached: list[Step[Reference]] = []
    # For each test file: its distance, and its number of uses at that distance, negated so that more sort first.
    tests: dict[str, list[int]] = {symbol.path: [0, 0] for symbol in changed if is_test(index, symbol.path)}

    def uses(level: list[int | str]) -> list[Reference]:
        references = direct if level == seeds else uses_of(index, [each for each in level if isinstance(each, int)])
        believed = best_first(index, (found for found in references if found.confidence != "possible"))
        return sorted(believed, key=lambda found: found.kind == "import")

    def user(found: Reference) -> int | str | None:
        """A symbol, or a file for code at its top. An import counts only if its file has no other use."""
        if found.kind == "import" and (found not in direct or any(step.edge.path == found.path for step in reached)):
            return None
        return found.source or found.path

    # A guess is listed, but what depends on it would be a guess upon a guess.
    for step in walk(seeds, uses, user, depth, goes_on=lambda found: found.confidence in SURE):
        if is_test(index, step.edge.path):
            nearness = tests.setdefault(step.edge.path, [step.distance, 0])
            if nearness[0] == step.distance:
                nearness[1] -= 1
        elif user(step.edge) and not step.repeated:
            reached.append(step)
    users = index.graph.symbols({step.edge.source for step in reached})
    dependents = [Dependent(users.get(step.edge.source), step.edge, step.distance) for step in reached]
    guesses = [found for found in direct if found.confidence == "possible"]
    for path in namesake_tests(index, {symbol.path for symbol in changed}):
        tests[path] = [0, tests.get(path, [0, 0])[1]]
    dependents.sort(key=lambda each: (each.distance, index.files[each.site.path].attribute != PRODUCTION))
    return Reach(dependents, sorted(filter(is_runnable, tests), key=lambda path: (tests[path], path)), guesses)


def closest_tests(index: Index, changed: Sequence[Symbol], paths: set[str], broken: set[str]) -> list[str]:
    """For an edit: the tests that it touched or broke, then those that reach what it changed."""
    direct = sorted(path for path in paths | broken if path in index.files and is_test(index, path))
    near = [*direct, *namesake_tests(index, paths), *reach(index, changed, NEAR).tests]
    return list(dict.fromkeys(filter(is_runnable, near)))


def namesake_tests(index: Index, paths: set[str]) -> list[str]:
    """Tests named after these files, such as cart_test.go for cart.go, that lie beside them or import them."""
    found, by_stem = [], defaultdict(list)
    for path, file in index.files.items():
        if file.attribute == "test":
            by_stem[path.rpartition("/")[2].partition(".")[0].lower()].append(path)
    for path in sorted(paths):
        folder, _, name = path.rpartition("/")
        stem = name.partition(".")[0].lower()
        names = {f"test_{stem}", f"{stem}_test", f"{stem}test", f"{stem}tests", f"{stem}_spec", stem}
        alike = sorted(other for name in names for other in by_stem[name])
        importers = {each.path for each in index.graph.importers([path])} if alike else set()
        found += [other for other in alike if other in importers or other.rpartition("/")[0] == folder]
    return found


def heirs(index: Index, changed: Sequence[Symbol]) -> tuple[list[Symbol], list[Symbol]]:
    """Outside tests: the overrides of these members, and the subtypes that inherit them or extend these types."""
    methods = [symbol for symbol in changed if symbol.kind == "method"]
    overrides = relatives(index, index.graph.descendants(symbol.id for symbol in methods))
    types = {symbol.id for symbol in changed if symbol.kind in TYPE_KINDS}
    below = index.graph.descendants(types | {symbol.parent for symbol in methods if symbol.parent})
    replaced = index.graph.descendants({symbol.parent for symbol in overrides if symbol.parent})
    inheriting = {each: below[each] for each in types}
    for method in methods:
        own = {symbol.parent for symbol in overrides if symbol.name == method.name and symbol.parent}
        own |= {subtype for each in own for subtype in replaced[each]}
        inheriting[method.id] = [subtype for subtype in below.get(method.parent, ()) if subtype not in own]
    return _outside_tests(index, overrides), _outside_tests(index, relatives(index, inheriting))


def _outside_tests(index: Index, symbols: list[Symbol]) -> list[Symbol]:
    return [each for each in symbols if not is_test(index, each.path)]


def risk(index: Index, changed: Sequence[Symbol], found: Reach, heir_count: int, blind: bool) -> tuple[Risk, str]:
    """A level and its reason. What the graph cannot see never counts as safe."""
    count, files = len(found.dependents) + heir_count, len({each.site.path for each in found.dependents})
    reason = f"dependents and heirs: {count}; test files: {len(found.tests)}"
    if count >= HIGH_DEPENDENTS or files >= HIGH_FILES or (count >= MEDIUM_DEPENDENTS and not found.tests):
        return "high", reason
    if not all(is_fully_bound(index, symbol.path) for symbol in changed):
        return "unknown", "names in this language are bound only within a file"
    if count >= MEDIUM_DEPENDENTS or (count and not found.tests):
        return "medium", reason
    if blind or found.guesses:
        return "unknown", f"{reason}; there may be more than the graph can see"
    if not count and any(symbol.visibility != "private" and not is_test(index, symbol.path) for symbol in changed):
        return "unknown", "nothing indexed depends on it, but a framework or outside code may"
    return "low", reason
