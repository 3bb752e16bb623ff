"""Calls, lists, objects and variables, read the same way in every grammar."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from ctxe.syntax.forms import child, parts


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split())


CALLS = _types(
    "call call_expression new_expression method_invocation invocation_expression object_creation_expression "
    "function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression "
    "constructor_invocation macro_invocation"
)
FUNCTIONS = _types(
    "arrow_function function_expression lambda lambda_expression lambda_literal func_literal closure_expression "
    "anonymous_function anonymous_method_expression method_definition do_block"
)
NAMES = _types("identifier simple_identifier variable_name constant shorthand_property_identifier")
_ANNOTATIONS = _types("annotation marker_annotation attribute attribute_item decorator")
_ARGUMENT_LISTS = _types(
    "arguments argument_list value_arguments annotation_argument_list attribute_argument_list token_tree"
)
_ARGUMENTS = _types("argument value_argument attribute_argument array_element_initializer")
_PAIRS = _types("pair keyword_argument element_value_pair keyed_element")
_LISTS = _types(
    "array list tuple set collection_literal element_value_array_initializer array_creation_expression "
    "array_expression symbol_array string_array"
)
_OBJECTS = _types("object dictionary hash array_creation_expression")
# Nodes that have the value of their first child.
_TRANSPARENT = _types(
    "parenthesized_expression await_expression await try_expression reference_expression non_null_expression "
    "as_expression satisfies_expression expression_list literal_element annotated_lambda"
)
_MEMBERS = _types(
    "attribute member_expression selector_expression field_expression member_access_expression navigation_expression "
    "scoped_identifier dot"
)
_GENERICS = _types("generic_function generic_name generic_type")
_DECLARATIONS = _types(
    "variable_declarator assignment assignment_expression assignment_statement short_var_declaration var_spec "
    "const_spec let_declaration const_item static_item property_declaration public_field_definition enum_assignment "
    "const_element property_element enum_case"
)
_STATEMENT_HOLDERS = _types("expression_statement block module program statements body_statement")
_SCOPES = FUNCTIONS | _types("block statement_block compound_statement statements function_body method")
_LAST_WORD = re.compile(rb"([\w$]+)\W*$")
_LOOK_BACK = 20_000  # bytes before a use in which its variable's declaration is looked for


@dataclass
class Call:
    node: Node
    name: str
    byte: int  # of the name
    receiver: Node | None
    listing: Node | None
    arguments: list[Node] = field(default_factory=list)  # a block after the call is the last
    keywords: dict[str, Node] = field(default_factory=dict)


def plain(node: Node) -> Node:
    while node.type in _TRANSPARENT and (inner := parts(node)):
        node = inner[-1] if node.type in ("reference_expression", "annotated_lambda") else inner[0]
    return node


def holder(node: Node) -> Node | None:
    """The parent, past whatever only wraps a value."""
    parent = node.parent
    while parent is not None and (parent.type in _TRANSPARENT or parent.type in _ARGUMENTS):
        parent = parent.parent
    return parent


def _receiver_and_name(call: Node, callee: Node) -> tuple[Node | None, Node]:
    by_field = call.child_by_field_name
    receiver = by_field("object") or by_field("scope") or by_field("receiver")
    if callee.type == "generic_function":
        callee = parts(callee)[0]
    if callee.type in _MEMBERS and len(parts(callee)) > 1:
        receiver, callee = parts(callee)[0], parts(callee)[-1]
    elif callee.type == "member_binding_expression" and call.parent is not None:
        receiver = call.parent.child_by_field_name("condition")
    return receiver, parts(callee)[0] if callee.type in _GENERICS else callee


class Tree:
    def __init__(self, root: Node, source: bytes) -> None:
        self.root = root
        self.source = source
        self._calls: dict[int, Call | None] = {}

    def raw(self, node: Node | None, limit: int = 400) -> bytes:
        return self.source[node.start_byte : min(node.end_byte, node.start_byte + limit)] if node else b""

    def text(self, node: Node | None) -> str:
        return self.raw(node).decode("utf-8", "replace")

    def at(self, start: int, end: int) -> Node:
        return self.root.named_descendant_for_byte_range(start, end) or self.root

    def call_named_at(self, byte: int) -> Call | None:
        node: Node | None = self.at(byte, byte + 1)
        for _ in range(5):
            node = node and node.parent
            if node is not None and node.type in CALLS:
                call = self.call(node)
                return call if call and call.byte == byte else None
        return None

    def annotation_at(self, byte: int) -> Call | None:
        node: Node | None = self.at(byte, byte + 1)
        while node is not None and node.type not in _ANNOTATIONS:
            node = node.parent
        if node is None or not parts(node):
            return None
        inner = parts(node)[0]
        if inner.type in CALLS or (node.type == "attribute_item" and inner.type == "attribute"):
            return self.call(inner)
        return self.call(node)

    def call(self, node: Node) -> Call | None:
        if node.id not in self._calls:
            self._calls[node.id] = self._read_call(node) if parts(node) else None
        return self._calls[node.id]

    def _read_call(self, node: Node) -> Call | None:
        by_field, suffix = node.child_by_field_name, child(node, "call_suffix")
        callee = plain(by_field("function") or by_field("method") or by_field("name") or parts(node)[0])
        block = by_field("block") or child(suffix, "annotated_lambda")
        if block is not None and suffix is not None and callee.type in CALLS and (inner := self._read_call(callee)):
            inner.node = node  # Kotlin's `f(x) { }`
            inner.arguments.append(plain(block))
            return inner
        receiver, callee = _receiver_and_name(node, callee)
        word = _LAST_WORD.search(self.source, max(callee.start_byte, callee.end_byte - 80), callee.end_byte)
        if word is None or callee.type in FUNCTIONS:
            return None
        listing = child(suffix or node, *_ARGUMENT_LISTS)
        call = Call(node, word[1].decode(), word.start(1), receiver and plain(receiver), listing)
        for each in (it for given in parts(listing) for it in (parts(given) if given.type == "keywords" else [given])):
            name, value = self.entry(each)
            if name:
                call.keywords[name] = value
            else:
                call.arguments.append(value)
        if block is not None:
            call.arguments.append(plain(block))
        return call

    def entry(self, node: Node) -> tuple[str, Node]:
        """The name, if any, and the value of an argument or of an object's member."""
        inner = parts(node)
        if node.type == "method_definition":
            return self.text(node.child_by_field_name("name")), node
        if node.type == "shorthand_property_identifier":
            return self.text(node), node
        if (node.type in _PAIRS or node.type in _ARGUMENTS) and inner:
            return self.text(inner[0]).strip("\"': \n") if len(inner) > 1 else "", plain(inner[-1])
        return "", plain(node)

    def fields(self, node: Node) -> dict[str, Node]:
        entries = map(self.entry, parts(node)) if node.type in _OBJECTS else ()
        return {name: value for name, value in entries if name}

    def items(self, node: Node) -> list[Node]:
        """The items of a list, or else the node itself."""
        return [self.entry(each)[1] for each in parts(node)] if node.type in _LISTS else [node]

    def receiver_call(self, call: Call) -> Call | None:
        return self.call(call.receiver) if call.receiver is not None and call.receiver.type in CALLS else None

    def next_call(self, call: Call) -> Call | None:
        """The call that is made on this one's result."""
        node = holder(call.node)
        for _ in range(3):
            if node is None or node.type in CALLS:
                break
            node = node.parent
        following = self.call(node) if node is not None and node.type in CALLS else None
        return following if following and following.receiver == call.node else None

    def first_call(self, call: Call) -> Call:
        while earlier := self.receiver_call(call):
            call = earlier
        return call

    def later_calls(self, call: Call) -> list[Call]:
        chain = [call]
        while following := self.next_call(chain[-1]):
            chain.append(following)
        return chain[1:]

    def last_call(self, call: Call) -> Call:
        return [call, *self.later_calls(call)][-1]

    def is_statement(self, call: Call) -> bool:
        parent = self.last_call(call).node.parent
        return parent is not None and parent.type in _STATEMENT_HOLDERS

    def call_given(self, argument: Node) -> Call | None:
        """The call that this node is an argument of."""
        listing = holder(argument)
        node = listing.parent if listing is not None and listing.type in _ARGUMENT_LISTS else None
        if node is not None and node.type == "call_suffix":
            node = node.parent
        return self.call(node) if node is not None and node.type in CALLS else None

    def field_name(self, value: Node) -> Node | None:
        """The key of the object's member that has this value."""
        pair = holder(value)
        return parts(pair)[0] if pair is not None and pair.type == "pair" else None

    def assigned_name(self, value: Node) -> Node | None:
        declaration = holder(value)
        if declaration is None or declaration.type not in _DECLARATIONS:
            return None
        name = child(child(declaration, "variable_declaration"), "simple_identifier")
        name = name or declaration.child_by_field_name("name") or declaration.child_by_field_name("pattern")
        return plain(name or parts(declaration)[0])

    def assigned_value(self, name: Node) -> Node | None:
        """The value in the declaration that this name is the left side of."""
        declaration = holder(name)
        if declaration is not None and declaration.type in ("variable_declaration", "variable_name"):
            declaration = declaration.parent
        if declaration is None or declaration.type not in _DECLARATIONS or not child(declaration, "=", ":="):
            return None
        value = declaration.child_by_field_name("value") or parts(declaration)[-1]
        return plain(value) if value.start_byte >= name.end_byte else None

    def value_of(self, name: Node) -> Node | None:
        """What the local variable with this name was last given, above this use."""
        word, end = self.raw(name), name.start_byte
        first = max(0, end - _LOOK_BACK)
        while word and (start := self.source.rfind(word, first, end)) >= 0:  # a name that is missing is empty
            end = start
            other = self.at(start, start + len(word))
            if other.end_byte - other.start_byte != len(word):
                continue
            value, scope = self.assigned_value(other), self.scope_of(other)
            if value is not None and value.end_byte <= name.start_byte < scope.end_byte:
                return value
            if other.parent is not None and "parameter" in other.parent.type and name.start_byte < scope.end_byte:
                return None
        return None

    def scope_of(self, node: Node) -> Node:
        while node.parent is not None and node.type not in _SCOPES and not node.child_by_field_name("parameters"):
            node = node.parent
        return node
