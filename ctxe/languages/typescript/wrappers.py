"""Whether `name = wrapper(() => …)` defines a function, as `debounce` does, or some other value, as `map` does."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_MAKES_A_FUNCTION = re.compile(
    rb"(?:use(?:\w*Callback|Event\w*|Debounce\w*|Throttle\w*|MemoizedFn)|debounce|throttle|memo|memoize\w*|forwardRef"
    rb"|once|cache|curry|observer|action|flow|promisify|wrap\w*|with[A-Z]\w*|catchAsync|\w*[hH]andler|\w*[wW]rapper)"
)
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_MEMO_OF_A_FUNCTION = re.compile(rb"useMemo\(\s*\(\) =>\s*(?:_\.)?(?:debounce\(|throttle\(|(?:async )?\([^()]*\) =>)")
_LAST_WORD = re.compile(rb"\w*$")


def defines_a_function(source: bytes, captures: dict[str, list["Node"]]) -> bool:
    """Judged by the wrapper's name, or by whether the file calls the result. With no wrapper captured, it does."""
    if not _holds_a_function(captures["wrapped"][0], depth=3):
        return False
    if "wrapper" not in captures:
        return True
    wrapper = captures["wrapper"][0]
    last = _LAST_WORD.search(source[max(wrapper.start_byte, wrapper.end_byte - 60) : wrapper.end_byte])
    if last and _MAKES_A_FUNCTION.fullmatch(last[0]):
        return True
    if "method" in captures and wrapper.type == "identifier":  # an object's member, which no one calls by a bare name
        return True
    if _MEMO_OF_A_FUNCTION.match(source, max(0, wrapper.end_byte - len(b"useMemo"))):
        return True
    return any(_is_called(source, source[name.start_byte : name.end_byte]) for name in captures.get("name", ()))


def _holds_a_function(arguments: "Node | None", depth: int) -> bool:
    for each in arguments.named_children if arguments and depth else ():
        if each.type in _FUNCTIONS or _holds_a_function(each.child_by_field_name("arguments"), depth - 1):
            return True
    return False


def _is_called(source: bytes, name: bytes) -> bool:
    at = 0
    while (at := source.find(name + b"(", at + 1)) > 0:
        if source[at - 1] in b" \t\n({[!,;":
            return True
    return False
