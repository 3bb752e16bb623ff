"""Modules that are loaded on demand, and the components that stand for what those export."""

import re

from tree_sitter import Node

from ctxe.languages.typescript import modules
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import Reader

# symbols.scm has the same names.
_WRAPPERS = re.compile(r"(?:\w+\.)?(?:lazy\w*|\w+Lazy\w*|dynamic|loadable|defineAsyncComponent)")


def is_component(r: Reader, node: Node | None) -> bool:
    """Whether this is `lazy(() => import(…))`, or the like."""
    if node is None or node.type != "call_expression" or r.source.find(b"import(", node.start_byte, node.end_byte) < 0:
        return False
    return _WRAPPERS.fullmatch(r.text(node.child_by_field_name("function"))) is not None


def component(r: Reader, call: Node, loader: Expr) -> Expr:
    """What such a call stands for, given the value of its first argument."""
    loader = _entry(loader, "loader") if isinstance(loader, f.Object) else loader
    loaded = _result(r.symbols[loader.position].value if isinstance(loader, f.Symbol) else loader)
    if not isinstance(loaded, f.Import):
        return _entry(loaded, "default") if isinstance(loaded, f.Object) else loaded
    around = call.parent
    name = around.child_by_field_name("name") if around and around.type == "variable_declarator" else None
    default = f.Member("default", loaded)
    return r.refer(default, name, f.AS_IMPORT) if name else r.refer(default, call, f.AS_VALUE, "default")


def then(r: Reader, call: Node) -> Expr | None:
    """Read `import(…).then(callback)`, whose callback is given the module. None for any other call."""
    callee = call.child_by_field_name("function") if r.source.startswith(b"import(", call.start_byte) else None
    if callee is None or r.text(callee.child_by_field_name("property")) != "then":
        return None
    loading = callee.child_by_field_name("object")
    if loading is None or (module := modules.required(r, loading)) is None:
        return None
    takes_module = f.Function(NOTHING, (module,), fewest=1, most=1)
    callbacks = [r.expect(each, takes_module) for each in parts(call.child_by_field_name("arguments"))]
    return _result(callbacks[0]) if callbacks else NOTHING


def _result(function: Expr) -> Expr:
    value = function.result if isinstance(function, f.Function) else NOTHING
    value = value.arguments[0] if f.is_builtin(value, "future") else value
    return value.of if isinstance(value, f.Await) else value


def _entry(written: f.Object[Expr], name: str) -> Expr:
    value = dict(zip(written.names, written.values, strict=True)).get(name, NOTHING)
    return value.of if isinstance(value, f.Value) else value
