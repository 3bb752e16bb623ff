"""What is in sight at a place in an Elixir file, and the expressions that depend on it.

Aliases and imports last to the end of their block, as variables do, so they are kept in the reader's scopes too.
"""

from tree_sitter import Node

from ctxe.languages.elixir import labels
from ctxe.syntax import facts as f
from ctxe.syntax.facts import NOTHING, Bound, Expr
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import INFERRED, Reader

MODULE, FUNCTION, QUOTE, ROUTES = "<module>", "<function>", "<quote>", "<routes>"  # settings of a scope


def setting(r: Reader, name: str) -> str:
    value = r.variable(name)
    return value.text if isinstance(value, f.Literal) else ""


def settle(r: Reader, name: str, text: str) -> None:
    bind(r, name, f.Literal(text))


def bind(r: Reader, name: str, value: Expr) -> None:
    r.scope.names[name] = Bound(value, INFERRED)


def sight(r: Reader) -> Expr:
    """What a call with no module is a member of. It counts as `self`, as what is found in it is certain."""
    return r.variable(labels.SIGHT) or NOTHING


def in_force(r: Reader) -> tuple[Expr, ...]:
    seen = sight(r)
    return seen.bound.arguments[1:] if isinstance(seen, f.TypeVariable) and isinstance(seen.bound, f.Builtin) else ()


def widen(r: Reader, *more: Expr) -> None:
    """With nothing more, it only takes note of the module being read."""
    seen = f.builtin(labels.SIGHT, r.scope.container, *in_force(r), *more)
    bind(r, labels.SIGHT, f.TypeVariable(f.SELF, seen, NOTHING))


def full_name(r: Reader, node: Node | None) -> str:
    """Of a module, with the file's own aliases worked out. Empty if the node names none."""
    if node is None:
        return ""
    if node.type == "dot" and len(inner := parts(node)) == 2 and inner[1].type == "alias":
        return (above := full_name(r, inner[0])) and f"{above}.{r.text(inner[1])}"
    if r.text(node) in ("__MODULE__", "unquote(__MODULE__)"):
        return "" if setting(r, QUOTE) and node.type == "identifier" else setting(r, MODULE)
    if node.type != "alias":
        return ""
    first, dot, rest = "".join(r.text(node).split()).partition(".")
    return (setting(r, labels.ALIAS + first) or first) + dot + rest


def module_named(r: Reader, full: str) -> Expr:
    """A `use` may have given its first name an alias."""
    if any(f.is_builtin(each, labels.USE) for each in in_force(r)):
        return f.Member(full, sight(r))
    return f.Name(full, NOTHING)


def module(r: Reader, node: Node, kind: int = f.AS_VALUE, full: str = "") -> Expr:
    """With a reference at the last of its names."""
    if not (full := full or full_name(r, node)):
        return NOTHING
    written = r.text(node).rpartition(".")[2].strip()
    value = module_named(r, full)
    return r.refer_at(value, kind, node.end_byte - len(written.encode()), written) if written[:1].isupper() else value


def target(r: Reader, node: Node | None) -> Expr:
    """What stands before a dot, or where a module is expected."""
    return module(r, node) if node is not None and full_name(r, node) else r.visit(node)


def struct_of(value: Expr) -> Expr:
    return NOTHING if value is NOTHING else f.Member(f.CONSTRUCTOR, value)


def atom(r: Reader, node: Node | None) -> str:
    """The text of an atom or a keyword."""
    return r.text(node).strip(": \n") if node is not None and node.type in ("atom", "keyword") else ""


def options_in(r: Reader, arguments: list[Node]) -> dict[str, Node]:
    last = arguments[-1] if arguments else None
    listed = parts(last)[-1] if last is not None and last.type == "list" and parts(last) else last
    pairs = parts(listed) if listed is not None and listed.type == "keywords" else []
    return {atom(r, parts(each)[0]): parts(each)[-1] for each in pairs if parts(each)}


def name_function(r: Reader, node: Node, holder: Expr, count: int | None, kind: int) -> Expr:
    """An atom such as `:show` that names a function. With no count, one of any arity."""
    if not (name := atom(r, node)):
        return NOTHING
    value = f.Member(name if count is None else f"{name}/{count}", holder)
    return r.refer_at(value, kind, node.start_byte + (node.type == "atom"), name)
