"""The types of Zustand's, Redux's and Pinia's stores. The graph reads no library, so they are spelled out here."""

from collections.abc import Callable, Sequence

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

_PACKAGES = ("zustand", "react-redux", "pinia")
_SELECTED: Expr = f.TypeVariable("<selected>", NOTHING, NOTHING)


class _Imports:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # for each local name, "package name"


def note_import(r: Reader, module: str, local: str, name: str) -> None:
    if (package := module.partition("/")[0]) in _PACKAGES:
        r.state(_Imports).names[local] = f"{package} {'middleware' if '/middleware' in module else name}"


def _setter(state: Expr) -> Expr:
    return f.Function(NOTHING, (f.union([state, f.Function(state, (state,))]),))


def _store(state: Expr) -> Expr:
    """A hook that takes a selector or nothing, with the store's methods on it."""
    whole = f.Function(state, most=0)
    selecting = f.Function(_SELECTED, (f.Function(_SELECTED, (state,)),), (_SELECTED,), fewest=1, most=2)
    subscribe = f.Function(NOTHING, (f.Function(NOTHING, (state, state)),))
    methods = {"getState": whole, "getInitialState": whole, "setState": _setter(state), "subscribe": subscribe}
    return f.object_of([(f.CALLED, whole), (f.CALLED, selecting), *methods.items()])


def _creator(state: Expr, made: Expr) -> Expr:
    return f.Function(made, (_setter(state), f.Function(state, most=0), _store(state)))


def library_type(r: Reader, name: Node | None, written: Expr) -> Expr:
    """What a generic type means, if it is one of these libraries'."""
    names = r.state(_Imports).names
    if not names or not isinstance(written, f.Type) or not (given := written.arguments):
        return written
    meant = names.get(r.text(name))
    if meant == "zustand StateCreator":
        return _creator(given[0], given[3] if len(given) > 3 else given[0])
    if meant in ("zustand StoreApi", "react-redux TypedUseSelectorHook"):
        return _store(given[0])
    return given[0] if meant == "zustand UseBoundStore" else written


def call(r: Reader, node: Node) -> Expr | None:
    """Read a call of one of these libraries' functions. None for any other call."""
    names = r.state(_Imports).names
    callee, typed = node.child_by_field_name("function") if names else None, node
    if callee is not None and callee.type == "call_expression":  # create<State>()(creator)
        typed = callee
        callee = typed.child_by_field_name("function")
    local, dot, member = r.text(callee).partition(".")
    read = _CALLS.get(names.get(local, "") + dot + member)
    if read is None or r.find(local) or (typed is not node and parts(typed.child_by_field_name("arguments"))):
        return None
    since = len(r.references)
    r.mark(r.visit(callee), f.AS_CALL, since)
    state = [r.type(each) for each in parts(typed.child_by_field_name("type_arguments"))]
    return read(r, parts(node.child_by_field_name("arguments")), [*state, NOTHING][0], r.expected.pop(node.id, NOTHING))


def _passed_on(r: Reader, arguments: Sequence[Node], state: Expr, expected: Expr) -> Expr:
    """A wrapper whose result has the type of its first argument."""
    values = [r.expect(each, NOTHING if at else expected) for at, each in enumerate(arguments)]
    return values[0] if values else NOTHING


def _create(r: Reader, arguments: Sequence[Node], state: Expr, expected: Expr) -> Expr:
    creator = _passed_on(r, arguments, state, NOTHING if state is NOTHING else _creator(state, state))
    return _store(f.known(state, f.called(creator)))


def _select(r: Reader, arguments: Sequence[Node], state: Expr, expected: Expr) -> Expr:
    """`useStore(store, selector)`."""
    state = f.called(f.Member("getState", r.visit(arguments[0]))) if arguments else NOTHING
    return f.called(_passed_on(r, arguments[1:], state, f.Function(NOTHING, (state,)))) if arguments[1:] else state


def _define(r: Reader, arguments: Sequence[Node], state: Expr, expected: Expr) -> Expr:
    """Pinia's store is what its setup function returns, or else its state, getters and actions together."""
    written = [NOTHING, *r.visit_all(arguments[:2])][-1]
    r.visit_all(arguments[2:])
    if not isinstance(written, f.Object):
        return f.Function(f.called(written))
    groups = (f.called(f.Member("state", written)), f.Member("getters", written), f.Member("actions", written))
    return f.Function(f.object_of([], groups))


_CALLS: dict[str, Callable[[Reader, Sequence[Node], Expr, Expr], Expr]] = {
    **{f"zustand {name}": _create for name in ("create", "createStore", "createWithEqualityFn", "default")},
    **{f"zustand {name}": _select for name in ("useStore", "useStoreWithEqualityFn")},
    **dict.fromkeys(("zustand middleware", "zustand useShallow", "pinia storeToRefs"), _passed_on),
    "react-redux useSelector.withTypes": lambda r, arguments, state, expected: _store(state),
    "pinia defineStore": _define,
}
