"""References in the languages that have no dialect, found by the query in their references.scm.

A pattern captures a name as `@call`, `@new`, `@type`, `@inherit` or `@value`, perhaps with its `@receiver` and
`@arguments`; or a path as `@import`; or, as `@local`, a variable that hides a function of its name.
Nothing here knows the type of a variable.
"""

from tree_sitter import Node

from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.definitions import CALLABLE_KINDS, TYPE_KINDS
from ctxe.syntax.facts import NOTHING, Expr
from ctxe.syntax.parsing import Parsed, Syntax, run_query
from ctxe.syntax.reader import Reader

_KINDS = {"call": f.AS_CALL, "new": f.AS_NEW, "type": f.AS_TYPE, "inherit": f.AS_BASE, "value": f.AS_VALUE}
_SELF = frozenset({"this", "self", "Self", "__MODULE__"})
_SUPER = frozenset({"super"})
_CONSTRUCTORS = frozenset({"initialize", "init"})


def _lay_out(r: Reader) -> None:
    for index, draft in enumerate(r.symbols):
        definition = draft.definition
        above = r.symbols[definition.parent].definition if definition.parent >= 0 else None
        table = definition.parent
        if (above and above.kind in CALLABLE_KINDS) or (definition.visibility == "private" and not above):
            draft.flags |= f.HIDDEN
        if definition.owner:
            draft.owner = _path(definition.owner, (f.SYMBOL, table) if above else NOTHING)
            if definition.kind in CALLABLE_KINDS:
                continue
        r.put(table, definition.name, (f.SYMBOL, index))
        if above and definition.name in _CONSTRUCTORS:
            r.put(table, f.CONSTRUCTOR, (f.SYMBOL, index))


def _path(written: str, scope: Expr) -> Expr:
    first, *rest = written.split(".")
    value: Expr = (f.NAME, first, scope)
    for name in rest:
        value = (f.MEMBER, name, value)
    return value


def _this(r: Reader, index: int) -> Expr:
    while index >= 0:
        draft = r.symbols[index]
        if draft.owner is not NOTHING:
            return (f.TYPE, None, draft.owner)
        if draft.definition.kind in TYPE_KINDS or draft.definition.kind == "module":
            return (f.TYPE, None, (f.SYMBOL, index))
        index = draft.container
    return NOTHING


def _receiver(r: Reader, node: Node, holder: int, scope: Expr, syntax: Syntax) -> Expr:
    written = r.text(node) if node.end_byte - node.start_byte < 100 else ""
    if written in _SELF:
        return _this(r, holder)
    if written in _SUPER:
        return (f.SUPER, None, _this(r, holder))
    written = written.replace("::", ".").strip(".")
    names_a_type = written[:1].isupper() or syntax.variables_are_modules
    if not names_a_type or not written.replace(".", "").isidentifier():
        return NOTHING
    return _path(written if syntax.modules_are_types else written.rpartition(".")[2], scope)


def read_calls(r: Reader, parsed: Parsed) -> None:
    _lay_out(r)
    found: dict[int, tuple[int, str, dict[str, list[Node]]]] = {}
    for pattern, captures in run_query(parsed, "references.scm"):
        role = next(name for name in captures if name in _KINDS or name in ("import", "local"))
        byte = captures[role][0].start_byte
        if byte not in r.at and (byte not in found or pattern < found[byte][0]):
            found[byte] = (pattern, role, captures)
    holder, following = -1, 0
    scopes = [(f.SYMBOL, index) for index in range(len(r.symbols))]
    variables: set[tuple[int, str]] = set()
    for byte in sorted(found):
        while following < len(r.symbols) and r.symbols[following].definition.start_byte <= byte:
            holder, following = following, following + 1
        while holder >= 0 and r.symbols[holder].definition.end_byte <= byte:
            holder = r.symbols[holder].container
        _, role, captures = found[byte]
        around = r.symbols[holder].container if role == "inherit" and holder >= 0 else holder
        node, scope = captures[role][0], scopes[around] if around >= 0 else NOTHING
        name = r.text(node)[:200]
        if role == "import":
            module = name.strip("\"'<>")
            r.imported((f.IMPORT, module), node, module)
            continue
        if role == "local":
            variables.add((holder, name))
            continue
        if "receiver" in captures:
            value: Expr = (f.MEMBER, name, _receiver(r, captures["receiver"][0], holder, scope, parsed.syntax))
        elif (holder, name) in variables and role != "type":
            continue
        else:
            value = (f.NAME, name, scope)
        count = len(forms.parts(captures["arguments"][0])) if "arguments" in captures else -1
        r.references.append([value, _KINDS[role], byte, name, count, ""])
        if role == "inherit" and holder >= 0 and r.symbols[holder].definition.kind not in CALLABLE_KINDS:
            r.symbols[holder].bases += ((f.TYPE, None, value),)
