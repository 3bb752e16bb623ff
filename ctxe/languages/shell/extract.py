"""Shell's functions, variables and sourced files. In the file's table, a variable has "$" before its name."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.languages.shell.paths import HOLE, ROOT, Variables, path_of
from ctxe.syntax import facts as f
from ctxe.syntax import forms
from ctxe.syntax.facts import NOTHING, Bound
from ctxe.syntax.forms import parts
from ctxe.syntax.reader import INFERRED, Dialect, Reader

SOURCED = "<sourced>"  # before each path that the file sources, in its table
SCRIPT = "script"  # the package of a file that starts with `#!`, as a library mostly does not
EARLIER = "^"  # before a name: only the sourced files count
_TESTS = re.compile(r"(?:^|/)tests?/")
_COMMAND = re.compile(r"[A-Za-z_][\w:.-]*")
_RUNS_ITS_ARGUMENT = frozenset({"run", "time", "eval", "coproc"})
_SETS_ITS_ARGUMENTS = frozenset({"read", "mapfile", "readarray", "getopts"})
_DIRECTIVE = re.compile(r"#\s*shellcheck\b.*\bsource=(?!/dev/null)(?:SCRIPTDIR/)?(\S+)")
_FIRST_WORDS = re.compile(rb"""(?:\A["']?|[;&|{\n])\s*([A-Za-z_][\w:.-]*)(?=[\s;"']|\Z)""")


class _Sourced(list[str]):
    """The paths that the file sources, the latest last."""


class _Locals(set[bytes]):
    """The names that any function of the file makes local."""


def _program(r: Reader, node: Node) -> None:
    for listed in re.findall(rb"\b(?:local|typeset)\b(.*)", r.source):
        r.state(_Locals).update(re.findall(rb"\s(\w+)", listed))
    r.package = SCRIPT if r.source.startswith(b"#!") else ""
    for index, draft in enumerate(r.symbols):
        it = draft.definition
        if it.kind != "function":
            r.put(f.FILE, "$" + it.name, f.Symbol(index))
    r.enter()
    r.visit_all(node.named_children)
    for path in r.state(_Sourced):
        r.put(f.FILE, SOURCED + path, f.Import(path))


def _function(r: Reader, node: Node) -> None:
    name = node.child_by_field_name("name")
    if name is not None and (index := r.symbol(name)) is not None:
        draft = r.symbols[index]
        r.put(f.FILE, r.text(name), f.Symbol(index))
        draft.definition = replace(draft.definition, column=name.end_point[1] - len(draft.definition.name.encode()))
        draft.keys = (f"shell {r.text(name)}",)
    r.enter()
    r.visit_all(each for each in node.named_children if each != name)


def _call(r: Reader, name: str, byte: int, kind: int = f.AS_CALL) -> None:
    """`log::warn` is known to people as `warn` of `log`."""
    if _COMMAND.fullmatch(name):
        last = re.split(r"[:.]", name)[-1]
        r.refer_at(f.Name(name, NOTHING), kind, byte + len(name) - len(last), last)


def _command(r: Reader, node: Node) -> None:
    named, arguments = node.child_by_field_name("name"), node.children_by_field_name("argument")
    name, plain = r.text(named).lstrip("\\"), [each for each in arguments if not r.text(each).startswith("-")]
    for each in node.named_children:  # `NAME=value command` sets nothing in the script
        r.visit(each.child_by_field_name("value") if each.type == "variable_assignment" else each)
    if named is None:
        return
    _call(r, name, named.end_byte - len(name))
    if plain and (name in ("source", ".") or (name == "load" and r.path.endswith((".bats", ".bash")))):
        _source(r, node, plain[0], is_bats=name == "load")
    elif name in _SETS_ITS_ARGUMENTS or (name == "printf" and arguments and r.text(arguments[0]) == "-v"):
        for each in plain[:1] if name == "printf" else plain[name == "getopts" :][: 1 if name == "getopts" else None]:
            if each.type == "word" and r.text(each).isidentifier():
                _variable(r, each)
    else:
        _names_in_arguments(r, name, plain)


def _names_in_arguments(r: Reader, name: str, plain: list[Node]) -> None:
    """A function may be handed to another, as in `retry 3 fetch_all`."""
    if plain and (name == "trap" or name in _RUNS_ITS_ARGUMENT):
        for found in _FIRST_WORDS.finditer(r.source[plain[0].start_byte : plain[0].end_byte]):
            _call(r, found[1].decode(), plain[0].start_byte + found.start(1))
    elif name not in ("echo", "printf"):
        for each in plain:
            if each.type == "word" and re.search(r"_|::|[a-z][A-Z]", r.text(each)):
                _call(r, r.text(each), each.start_byte, f.AS_KEY)


def _source(r: Reader, command: Node, argument: Node, is_bats: bool) -> None:
    path = path_of(r, argument)
    if is_bats:
        path = path if path.startswith((ROOT, HOLE, "/")) else f"{ROOT}/{r.path}/../{path}"
        path = path if path.endswith((".bash", ".sh")) else f"{path}.bash"
    start = r.source.rfind(b"\n", 0, command.start_byte)
    above = r.source[r.source.rfind(b"\n", 0, max(start, 0)) + 1 : max(start, 0)].decode(errors="replace")
    directive = _DIRECTIVE.search(above)
    paths = [path, *([directive[1]] if directive else [])]
    r.imported(f.Import("\n".join(paths)), command, r.text(argument).strip("\"'"))
    sourced = r.state(_Sourced)  # what a function sources may never be, so all else counts as later
    sourced.insert(0 if _is_in_function(r) else len(sourced), "\n".join(paths))


def _variable(r: Reader, node: Node) -> None:
    """Up to the file's own first assignment, and in it, a name means the variable of a file that is sourced."""
    name = r.text(node)
    if not name.isidentifier() or r.variable(name) is not None:
        return
    own = [it.position for it in r.tables[f.FILE].get("$" + name, ()) if isinstance(it, f.Symbol)]
    variable = f.Name("$" + name, NOTHING)
    if own and not _is_in_function(r) and node.start_byte <= r.symbols[own[0]].definition.name_byte:
        earlier = f.Name(f"{EARLIER}${name}", NOTHING)
        r.refer(earlier if r.symbol(node) is not None else f.First((earlier, variable)), node, f.AS_KEY)
    else:
        r.refer(variable, node, f.AS_VALUE)


def _is_in_function(r: Reader) -> bool:
    return r.scope.parent is not None and r.scope.parent.table is None


def _assignment(r: Reader, node: Node) -> None:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    r.visit_all((value, name))
    r.state(Variables)[text := r.text(name)] = path_of(r, value)
    if (
        name is not None
        and name.type == "variable_name"
        and "$" + text not in r.tables[f.FILE]
        and forms.child(node, "=")
    ):
        _imply(r, name, node)


def _imply(r: Reader, name: Node, whole: Node) -> None:
    """A global variable that only functions set. A function also sees the local variables of its callers."""
    text = r.text(name)
    if r.variable(text) is None and text.encode() not in r.state(_Locals):
        index = r.add_symbol(text, "constant" if text.isupper() else "variable", name, whole, f.FILE)
        r.symbols[index].flags = f.IMPLIED
        r.put(f.FILE, "$" + text, f.Symbol(index))


def _declaration(r: Reader, node: Node) -> None:
    options = "".join(r.text(each) for each in parts(node) if r.text(each).startswith("-"))
    is_local = _is_in_function(r) and node.children[0].type in ("local", "declare", "typeset") and "g" not in options
    for each in parts(node):
        name = each.child_by_field_name("name") or each
        if "f" in options.lower():
            _call(r, r.text(each), each.start_byte, f.AS_KEY)
        elif is_local and name.type == "variable_name":
            r.visit(value := each.child_by_field_name("value"))
            r.state(Variables)[r.text(name)] = path_of(r, value)
            r.scope.names[r.text(name)] = Bound(NOTHING, INFERRED)
        else:
            r.visit(each)
            for declared in r.tables[f.FILE].get("$" + r.text(name), ()) if node.children[0].type == "export" else ():
                if isinstance(declared, f.Symbol) and not _TESTS.search(r.path):
                    r.symbols[declared.position].keys = (f"shell export ${r.text(name)}",)


def _for(r: Reader, node: Node) -> None:
    values = node.children_by_field_name("value")
    r.state(Variables)[r.text(node.child_by_field_name("variable"))] = (
        "\n".join(path_of(r, it) for it in values) or HOLE
    )
    r.visit_all(node.named_children)


def _arithmetic(r: Reader, node: Node) -> None:
    """Between double parentheses a variable needs no `$`, and the grammar may take it for a word."""
    if not r.source.startswith((b"((", b"for"), node.start_byte):
        r.visit_all(node.named_children)
        return
    waiting = [each for each in node.named_children if each != node.child_by_field_name("body")]
    while waiting:
        each = waiting.pop()
        if each.type == "word":
            for found in re.finditer(r"[A-Za-z_]\w*", r.text(each)):
                if r.variable(found[0]) is None:
                    r.refer_at(f.Name("$" + found[0], NOTHING), f.AS_VALUE, each.start_byte + found.start(), found[0])
        elif each.type.endswith("_expression"):
            waiting += each.named_children
        else:
            r.visit(each)
    r.field(node, "body")


DIALECT = Dialect(
    expressions={
        "program": _program,
        "function_definition": _function,
        "command": _command,
        "variable_name": _variable,
        "variable_assignment": _assignment,
        "declaration_command": _declaration,
        "for_statement": _for,
        "test_command c_style_for_statement": _arithmetic,
    }
)
