"""TypeScript and JavaScript, and the components of Vue, Svelte and Astro."""

from msgspec.structs import replace
from tree_sitter import Node

from ctxe.languages.typescript.markup import mask_astro, mask_svelte, mask_vue
from ctxe.languages.typescript.wrappers import defines_a_function
from ctxe.syntax.arity import as_listed
from ctxe.syntax.definitions import Definition, Parameters
from ctxe.syntax.headers import Header
from ctxe.syntax.parsing import Parsed, Syntax


def _visibility(it: Header) -> str:
    reachable = it.member or "export" in it.before or it.parent_kind
    return it.stated or ("private" if it.name.startswith("#") else "public" if reachable else "internal")


def _takes_fewer(parsed: Parsed, definition: Definition, function: Node, listing: Node) -> Parameters:
    """JavaScript requires no argument, and `arguments` takes any number."""
    takes = as_listed(parsed, definition, function, listing)
    listed = tuple(replace(each, required=False) for each in takes.listed)
    return replace(takes, listed=listed, more_positional=takes.more_positional or "arguments" in parsed.text(function))


TYPESCRIPT = Syntax(
    "typescript",
    __file__,
    visibility=_visibility,
    accepts=defines_a_function,
    takes=as_listed,
    branches="",
    scoping="block",
)
TSX = replace(TYPESCRIPT, grammar="tsx")
JAVASCRIPT = replace(TSX, takes=_takes_fewer)  # TSX is a superset that also copes with Flow's annotations
VUE = replace(TYPESCRIPT, mask=mask_vue)
SVELTE = replace(TYPESCRIPT, mask=mask_svelte)
ASTRO = replace(TSX, mask=mask_astro)
