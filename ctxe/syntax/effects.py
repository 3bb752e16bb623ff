"""What a function's own text does. Whatever is not understood is a doubt, so that silence means no effect."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ctxe.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

Point = tuple[int, int]  # a line, and a column in bytes


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_MEMBERS = _set("attribute member_expression selector_expression")
_ACCESS = _MEMBERS | _set("subscript subscript_expression index_expression unary_expression parenthesized_expression")
_ACCESS |= _set("non_null_expression as_expression slice_expression")
_CALLS = _set("call call_expression new_expression")
_ASSIGNS = _set("assignment assignment_expression assignment_statement")
_UPDATES = _set("augmented_assignment augmented_assignment_expression update_expression inc_statement dec_statement")
_LOOPS = _set("for_statement for_in_clause for_in_statement range_clause")
_DECLARES = _set("variable_declarator short_var_declaration var_spec const_spec named_expression")
_NESTED = _set(
    "function_definition class_definition lambda arrow_function function_expression function_declaration func_literal "
    "generator_function generator_function_declaration class class_declaration method_definition"
)
_OPAQUE = _set(
    "await await_expression yield yield_expression with_statement go_statement send_statement select_statement <- "
    "import_statement import_from_statement delete_statement delete jsx_element jsx_self_closing_element list_splat "
    "spread_element meta_property ellipsis using ERROR"
)
_FRESH = _set("list dictionary set list_comprehension dictionary_comprehension set_comprehension array object tuple")
_SCALARS = _set("integer float number string template_string true false none")
_UNREAD = _set("comment type type_annotation type_arguments")
_NAMES = _set("identifier shorthand_property_identifier shorthand_property_identifier_pattern")
_RECEIVERS = ("self", "cls", "this")


@dataclass(frozen=True)
class CallSite:
    name: str  # the callee as written
    at: Point  # of its last name
    receiver: str  # what it is called on: "fresh", "argument", "receiver", "local", "shared" or ""


@dataclass
class Body:
    effects: list[tuple[str, int, str]] = field(default_factory=list)  # category, line and what is written
    doubts: list[tuple[int, str]] = field(default_factory=list)
    calls: list[CallSite] = field(default_factory=list)
    outside: list[tuple[str, Point]] = field(default_factory=list)  # reads of names that are not its own
    members: list[tuple[str, int]] = field(default_factory=list)  # reads, any of which could be a getter


def read_body(parsed: Parsed, line: int, column: int) -> Body:
    """Of the function whose name is here."""
    if not parsed.syntax.scoping:
        return Body(doubts=[(line, f"bodies in {parsed.language} are not analysed")])
    name = parsed.at(line, column)
    node = name.parent if name else None
    if node and not node.child_by_field_name("body"):
        node = node.child_by_field_name("value") or node.child_by_field_name("right")
    if not node or not (body := node.child_by_field_name("body")):
        return Body(doubts=[(line, "it has no body here")])
    return _Reader(parsed, node, body).found


def _walk(node: "Node") -> list["Node"]:
    found, waiting = [], [node]
    while waiting:
        if (kind := (each := waiting.pop()).type) not in _UNREAD:
            found.append(each)
            waiting += () if kind in _NESTED else reversed(each.children)
    return found


def _point(node: "Node") -> Point:
    return node.start_point[0] + 1, node.start_point[1]


def _targets(node: "Node | None") -> list["Node"]:
    """The names and members that a pattern binds."""
    if node is None or node.type in _UNREAD:
        return []
    if node.type in _NAMES or node.type in _ACCESS:
        return [node]
    beside = [node.child_by_field_name(role) for role in ("right", "key", "type")]
    beside += [node.child_by_field_name("value")] * (node.type != "pair_pattern")
    return [target for child in node.named_children if child not in beside for target in _targets(child)]


class _Reader:
    def __init__(self, parsed: Parsed, function: "Node", body: "Node") -> None:
        self.parsed, self.found = parsed, Body()
        self.flat = parsed.syntax.scoping == "function"  # an assignment declares, and for the whole function
        part = function.child_by_field_name
        self.arguments = self._names(part("parameters") or part("parameter")) | self._names(part("result"))
        self.receivers = self._names(part("receiver")) | ({*_RECEIVERS} & self.arguments if self.flat else {"this"})
        nodes = _walk(body)
        if not self.flat and (parameters := part("parameters")):  # defaults are evaluated at each call
            nodes = _walk(parameters) + nodes
        declared = [each for each in nodes if each.type in ("global_statement", "nonlocal_statement")]
        self.shared = {name for each in declared for name in self._names(each)}
        self.locals: dict[str, list[tuple[Node, bool]]] = {}  # where each is visible, and whether its value is new
        self.unplaced: set[str] = set()  # locals whose exact scope is not worked out
        self.handled: set[int] = set()
        for node in nodes:
            self._bind(node, body)
        for node in nodes:
            self._read(node)
        self.found.doubts += [(body.start_point[0] + 1, f"`{name}` is not followed") for name in sorted(self.unplaced)]

    def _names(self, node: "Node | None") -> set[str]:
        return {self.parsed.text(each) for each in _targets(node)}

    def _bind(self, node: "Node", body: "Node") -> None:
        kind, part = node.type, node.child_by_field_name
        if kind in ("as_pattern_target", "catch_clause", "type_switch_statement", "var_spec"):
            self._bind_unplaced(node, body)
        declaring_loop = kind in _LOOPS and (self.flat or part("kind") or any(c.type == ":=" for c in node.children))
        if kind in _DECLARES or kind in _ASSIGNS or declaring_loop:
            self._declare(node, body)

    def _bind_unplaced(self, node: "Node", body: "Node") -> None:
        part = node.child_by_field_name
        caught = node if node.type == "as_pattern_target" else part("parameter") or part("alias")
        for each in (*node.children_by_field_name("name")[1:], caught):
            for name in self._names(each) - self.shared:
                self.locals.setdefault(name, []).append((body, False))
                self.unplaced.add(name)

    def _declare(self, node: "Node", body: "Node") -> None:
        kind, part = node.type, node.child_by_field_name
        value, scope = part("right") or part("value"), node
        fresh = kind not in _LOOPS and value is not None and value.type in _FRESH | _SCALARS
        while scope.parent and scope != body and not scope.type.endswith(("block", "case", "_statement")):
            scope = scope.parent
        left = part("left") or part("name")
        if using := node.children[0].type == "using":
            scope = body
        only_assigns = kind in _ASSIGNS and not self.flat and not using
        for target in _targets(left):
            if target.type in _NAMES and (name := self.parsed.text(target)) not in self.shared:
                if only_assigns and name not in self.locals:
                    continue
                scope = self.locals[name][0][0] if only_assigns else scope  # it declares nothing, so it widens no scope
                self.locals.setdefault(name, []).append((body if self.flat else scope, fresh and target == left))

    def _owner(self, node: "Node") -> str:
        root = node
        while root.type in _ACCESS and root.named_children:
            root = root.named_children[0]
        if root.type not in _NAMES and root.type != "this":
            return "local"
        name = self.parsed.text(root)
        bindings = self.locals.get(name, [])
        if any(scope.start_byte <= root.start_byte < scope.end_byte for scope, _ in bindings):
            fresh = root == node and name not in self.arguments and all(new for _, new in bindings)
            return "fresh" if fresh else "local"
        return "receiver" if name in self.receivers else "argument" if name in self.arguments else "shared"

    def _read(self, node: "Node") -> None:
        kind, part, line, found = node.type, node.child_by_field_name, node.start_point[0] + 1, self.found
        if kind in _OPAQUE or (kind in _NESTED and node.is_named):
            found.doubts.append((line, f"`{self._short(node)}` is not followed"))
        elif kind in _CALLS and (callee := part("function") or part("constructor")):
            member = callee.type in _MEMBERS
            name = callee.named_children[-1] if member else callee
            receiver = self._owner(callee.named_children[0]) if member else ""
            found.calls.append(CallSite(self._short(callee), _point(name), receiver))
            self.handled |= {callee.id, name.id, callee.named_children[0].id if member else 0}
        elif kind in _ASSIGNS or kind in _UPDATES or kind in _LOOPS:
            self._assign(node)
        elif node.id in self.handled:
            return
        elif kind in _MEMBERS:
            found.members.append((self.parsed.text(node.named_children[-1]), line))
            self.handled.add(node.named_children[-1].id)
        elif kind == "keyword_argument":
            self.handled.add(node.named_children[0].id)
        elif kind in _NAMES and self._owner(node) == "shared":
            found.outside.append((self.parsed.text(node), _point(node)))

    def _assign(self, node: "Node") -> None:
        left = node.child_by_field_name("left") or (node.named_children[0] if node.type in _UPDATES else None)
        for target in _targets(left):
            self._write(target, node)
        walked = node.child_by_field_name("right") if node.type in _LOOPS else None
        keyed = node.type == "range_clause" and left is not None and left.named_child_count == 2  # never a channel
        if walked and not keyed and walked.type not in _CALLS | _FRESH and self._owner(walked) != "fresh":
            self.found.doubts.append((_point(node)[0], f"looping over `{self._short(walked)}` may use up an iterator"))

    def _write(self, target: "Node", statement: "Node") -> None:
        line, written, whole = target.start_point[0] + 1, self._short(target), target.type in _NAMES
        owner = self._owner(target if whole else target.named_children[0])
        if written == "_":
            self.handled.add(target.id)
        elif whole and self.flat and statement.type in _UPDATES and owner != "fresh" and written not in self.shared:
            right = statement.child_by_field_name("right")
            if not right or right.type not in ("integer", "float") or statement.children[1].type == "*=":
                self.found.doubts.append((line, f"`{self._short(statement)}` may change a shared object in place"))
        elif owner == "shared":
            self.found.effects.append(("globals", line, f"writes `{written}`"))
        elif not whole and owner in ("argument", "receiver"):
            self.found.effects.append((f"mutates_{owner}", line, f"writes `{written}`"))
        elif not whole and (owner == "local" or (self.flat and statement.type in _UPDATES)):
            self.found.doubts.append((line, f"writes `{written}`, which may be shared"))

    def _short(self, node: "Node") -> str:
        return self.parsed.text(node).partition("\n")[0][:60]
