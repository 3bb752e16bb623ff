"""What a test of a variable's type says about the variable, in the languages where `x is T` changes its type."""

from collections.abc import Collection
from typing import NamedTuple

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Bound, Expr, Scope
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import NAMED, TYPED, Reader


class _Test(NamedTuple):
    scope: Scope  # of the variable
    name: str
    before: Bound
    written: Expr  # the type
    holds: bool  # whether the test says that the variable has that type


class _Condition:
    def __init__(self) -> None:
        self.tests: list[_Test] = []


def tested(r: Reader, name: str, written: Expr, holds: bool = True) -> None:
    """Note `name is T`, or with `holds` off `name is not T`. The first takes effect at once, for the rest of a test."""
    scope = r.find(name)
    if scope is None or scope.names[name].how == NAMED:
        return
    tests, before = r.state(_Condition).tests, scope.names[name]
    if tests and (tests[-1].scope, tests[-1].name, tests[-1].holds) == (scope, name, holds):  # x is A || x is B
        _, _, before, earlier, _ = tests.pop()
        written = f.union([earlier, written])
    tests.append(_Test(scope, name, before, written, holds))
    if holds:
        scope.names[name] = Bound(f.Refined(before.value, written), TYPED)


def branches(
    r: Reader, condition: Node | None, taken: Node | None, others: Collection[Node], leaving: Collection[str]
) -> Expr:
    """Read an `if`. `leaving` are the types of the statements that do not go on to the next."""
    state = r.state(_Condition)
    outer, state.tests = state.tests, []
    r.visit(condition)
    tests, state.tests = state.tests, []
    values = [r.visit(taken)]
    for scope, name, before, written, holds in reversed(tests):
        scope.names[name] = before if holds else Bound(f.Refined(before.value, written), TYPED)
    values += r.visit_all(others)
    if not _leaves(taken, leaving):
        for scope, name, before, _, holds in reversed(tests):
            if not holds:
                scope.names[name] = before
    state.tests = outer
    return f.union(values) if taken else NOTHING


def _leaves(node: Node | None, leaving: Collection[str]) -> bool:
    for _ in range(4):  # through the block and the statement around it
        if node is None or node.type in leaving:
            break
        node = parts(node)[-1] if parts(node) else None
    return node is not None and node.type in leaving
