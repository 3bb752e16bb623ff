"""References in the languages that have no dialect, found by the query in their references.scm.

A pattern captures a name as `@call`, with its `@arguments` and perhaps its `@receiver`; or a path as `@import`; or, as
`@local`, a variable that hides a function of its name.
Nothing here knows the type of a variable.
"""

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.definitions import CALLABLE_KINDS
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.parsing import Captures, Parsed, run_query
from ctxe.syntax.reader import Reader, Reference

_ROLES = ("call", "import", "local")


def _lay_out(r: Reader) -> None:
    for index, draft in enumerate(r.symbols):
        definition = draft.definition
        above = r.symbols[definition.parent].definition if definition.parent >= 0 else None
        table = definition.parent
        if (above and above.kind in CALLABLE_KINDS) or (definition.visibility == "private" and not above):
            draft.flags |= f.HIDDEN
        if definition.owner:
            draft.owner = _path(definition.owner, f.Symbol(table) if above else NOTHING)
            if definition.kind in CALLABLE_KINDS:
                continue
        r.put(table, definition.name, f.Symbol(index))


def _path(written: str, scope: Expr) -> Expr:
    first, *rest = written.split(".")
    value: Expr = f.Name(first, scope)
    for name in rest:
        value = f.Member(name, value)
    return value


def _this(r: Reader, index: int) -> Expr:
    while index >= 0:
        draft = r.symbols[index]
        if draft.owner is not NOTHING:
            return f.Type(draft.owner)
        index = draft.container
    return NOTHING


def _receiver(r: Reader, node: Node, holder: int, scope: Expr) -> Expr:
    written = r.text(node) if node.end_byte - node.start_byte < 100 else ""
    if written == "self":
        return _this(r, holder)
    if not written.replace(".", "").isidentifier():
        return NOTHING
    return _path(written.rpartition(".")[2], scope)


def _matches(r: Reader, parsed: Parsed) -> list[tuple[Node, str, Captures]]:
    """Each name's node, role and captures, in order. Of two patterns that capture one name, the earlier wins."""
    found: dict[int, tuple[Node, str, Captures]] = {}
    for _, captures in sorted(run_query(parsed, "references.scm"), key=lambda match: match[0]):
        role = next(name for name in captures if name in _ROLES)
        found.setdefault(captures[role][0].start_byte, (captures[role][0], role, captures))
    return [found[byte] for byte in sorted(found) if byte not in r.at]


def read_calls(r: Reader, parsed: Parsed) -> None:
    _lay_out(r)
    holder, following = -1, 0
    variables: set[tuple[int, str]] = set()
    for node, role, captures in _matches(r, parsed):
        while following < len(r.symbols) and r.symbols[following].definition.start_byte <= node.start_byte:
            holder, following = following, following + 1
        while holder >= 0 and r.symbols[holder].definition.end_byte <= node.start_byte:
            holder = r.symbols[holder].container
        name = r.text(node)[:200]
        if role == "import":
            module = name.strip("\"'<>")
            r.imported(f.Import(module), node, module)
        elif role == "local":
            variables.add((holder, name))
        elif "receiver" in captures or (holder, name) not in variables:
            _refer(r, name, captures, holder)


def _refer(r: Reader, name: str, captures: Captures, holder: int) -> None:
    scope = f.Symbol(holder) if holder >= 0 else NOTHING
    value: Expr = f.Name(name, scope)
    if "receiver" in captures:
        value = f.Member(name, _receiver(r, captures["receiver"][0], holder, scope))
    count = len(forms.parts(captures["arguments"][0]))
    r.references.append(Reference(value, f.AS_CALL, captures["call"][0].start_byte, name, count))
