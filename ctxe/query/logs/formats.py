"""The statements in a chunk that hold text, each as the literal pieces that it would print.

It reads the chunk's text and no tree, so it serves every language alike, and the index keeps nothing for it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from ctxe.query.logs.lines import unescaped
from ctxe.store.rows import Chunk

LONGEST_GAP = 240  # characters between two strings of one statement
MOST_LINES_BEFORE = 3  # between a call's name and its first string

_HASH_COMMENTS = frozenset({"python", "ruby", "shell", "elixir"})
_ONLY_DOUBLE_QUOTES = frozenset({"c", "cpp", "csharp", "go", "java", "kotlin", "rust", "scala", "swift"})
_PLACEHOLDER = re.compile(
    r"%(?:\(\w+\)|\[\d+\]|\d+\$)?[-+#0]*[\d*]*(?:\.[\d*]+)?(?:hh?|ll?|[zj])?[A-Za-z@]|%%?"  # printf
    r"|[$#@]?\{(?:[^{}]|\{[^{}]*\})*\}|\\\((?:[^()]|\([^()]*\))*\)"  # braces, templates and Swift
    r"|\$[A-Za-z_]\w*(?:->\w+)*"  # Kotlin, Dart, PHP and shells
    r"|\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|0?33|e)(?:\[[\d;]*m)?"  # a colour, or a character by its number
)
_LINE_BREAK = re.compile(r"(?<!\\)\n|\\n")
_GOES_ON = re.compile(r"(?:[,(\[+.<\\?|]|=>?|[(,] ?(?:[\w.]*|map\S+)\{)$")
_CARRIES_ON = re.compile(r"""[+.<?:)\]%]|[a-zA-Z$@]{0,2}["'`]""")
_WRITES = re.compile(
    r"(?i:log|print|warn|err|exception|raise|throw|panic|fatal|fail|bail|abort|console|echo|puts|die\b|ensure!|anyhow!)"
    r"|\b(?i:info|debug|trace|notice|critical|crit|msg)\w{0,12}!?\(|\.(?:expect|context|with_context|write\w*)\("
)
_CONSTANT = re.compile(r"\b([A-Z][A-Z0-9_]{2,})(?: ?: ?[\w&' ]+)? *=\s*$")
_COMPARES = re.compile(
    r"\bassert(?:Equals?|In|That|Raises|Regex|_eq!)|\bexpect\(.*\)\.|[=!]= *$|\bcase *$"
    r"|(?i:contains|includes|equals|(?:starts|ends)_?with|has(?:prefix|suffix))\((?:[^()]|\(\))*$"
)


@dataclass(frozen=True)
class Literal:
    """One line of one string."""

    pieces: tuple[str, ...]  # what stands between its placeholders
    starts_open: bool  # a value comes before its first piece
    ends_open: bool

    @property
    def is_a_key(self) -> bool:
        """A single word is as a rule the key of a field, which many statements share."""
        return not (self.starts_open or self.ends_open or any(" " in piece for piece in self.pieces))


@dataclass(frozen=True)
class Statement:
    first_line: int
    last_line: int
    opening: str  # the code before its first string, such as `log.warn(`
    literals: tuple[Literal, ...]

    @property
    def writes(self) -> bool:
        """Whether it looks like a call of a logger, or the making of an error."""
        return bool(_WRITES.search(self.opening)) and not self.constant

    @property
    def constant(self) -> str:
        """The name that it gives to its text, if that is all it does."""
        return found[1] if (found := _CONSTANT.search(self.opening)) and len(self.literals) == 1 else ""


def statements_in(chunk: Chunk, language: str) -> list[Statement]:
    text = chunk.content
    groups: list[list[re.Match[str]]] = []
    for string in (token for token in _tokens(language).finditer(text) if token["string"]):
        if groups and _is_one_statement(text[groups[-1][-1].end() : string.start() + 1]):
            groups[-1].append(string)
        else:
            groups.append([string])
    statements = []
    for strings in groups:
        start = _start_of_the_call(text, strings[0].start())
        first, last = (chunk.start_line + text.count("\n", 0, at) for at in (start, strings[-1].end()))
        opening = text[start : strings[0].start()]
        is_a_docstring = not opening.strip() and strings[0][0].startswith(('"""', "'''"))
        if is_a_docstring or _COMPARES.search(opening):
            continue
        if literals := tuple(it for string in strings for it in _literals(text, string)):
            statements.append(Statement(first, last, opening, literals))
    return statements


def writing_the_constant(definition: Statement, chunk: Chunk) -> Iterator[Statement]:
    """The calls such as `log.info("{} = {}", LIMIT_KEY, limit)`, each with the constant's text for its own."""
    text = chunk.content
    for use in re.finditer(rf"\b{definition.constant}\b(?! *=)", text):
        start = _start_of_the_call(text, use.start())
        first, last = (chunk.start_line + text.count("\n", 0, at) for at in (start, use.end()))
        literal = replace(definition.literals[0], starts_open=True, ends_open=True)
        # Only the call itself counts, and not a word in its arguments.
        if (statement := Statement(first, last, text[start : use.start()].partition("(")[0] + "(", (literal,))).writes:
            yield statement


@cache
def _tokens(language: str) -> re.Pattern[str]:
    """Strings, and what must be passed over so that its quotes open none."""
    passed = r"#.*" if language in _HASH_COMMENTS else r"//.*|/\*(?s:.*?)\*/"
    strings = [r'"""(?s:.*?)"""', r'"(?:[^"\\\n]|\\(?s:.))*+"']
    if language == "rust":
        strings += [r'r#"(?s:.*?)"#', r'"(?:[^"\\]|\\(?s:.))*+"']
    if language in _ONLY_DOUBLE_QUOTES:
        passed += r"|'(?:[^'\\]|\\.)'"
    else:
        strings += [r"'''(?s:.*?)'''", r"'(?:[^'\\\n]|\\.)*+'"]
    return re.compile(rf"{passed}|(?P<string>{'|'.join(strings)}|`[^`]*+`)")


def _is_one_statement(gap: str) -> bool:
    """gap is the code between two strings, with the second one's opening quote."""
    lines = [line.strip() for line in gap.split("\n")]
    if ";" in gap or sum(map(len, lines)) > LONGEST_GAP:
        return False
    return all(_GOES_ON.search(above) or _CARRIES_ON.match(below) for above, below in pairwise(lines))


def _start_of_the_call(text: str, string_start: int) -> int:
    start = text.rfind("\n", 0, string_start) + 1
    for _ in range(MOST_LINES_BEFORE):
        above = text.rfind("\n", 0, max(0, start - 1)) + 1
        is_chained = text[start:string_start].lstrip().startswith(".")
        if not start or not (is_chained or _GOES_ON.search(text[above:start].rstrip())):
            break
        start = above
    return start


def _literals(text: str, string: re.Match[str]) -> Iterator[Literal]:
    written = string[0].removeprefix("r#").removesuffix("#")
    quotes = 3 if written.startswith(('"""', "'''")) and len(written) > 5 else 1
    before, after = text[max(0, string.start() - 20) : string.start()], text[string.end() : string.end() + 40]
    is_added = before.rstrip("f$ \t\n").endswith(("+", ".", "<<", '"', "'"))
    is_added_to = bool(re.match(r"""\s*(?:\+|\.[\s$]|<<|f?["']|PRI)""", after))
    for line in _LINE_BREAK.split(written[quotes:-quotes]):
        line = re.sub(r"\\\n\s*", "", line)
        parts = [" ".join(unescaped(part).split()) for part in _PLACEHOLDER.split(line)]
        if pieces := tuple(filter(None, parts)):
            yield Literal(pieces, is_added or not parts[0], is_added_to or not parts[-1])
