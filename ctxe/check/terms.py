"""The names, paths, quotations and numbers in a sentence, and whether some code shows each."""

import re
from dataclasses import dataclass
from typing import Literal

from ctxe.check import numbers
from ctxe.check.references import has_source_extension
from ctxe.check.sentences import is_block
from ctxe.indexing.terms import parts
from ctxe.records.citations import code_spans, without_code

# Outside backticks, only what cannot be an ordinary word.
_BARE = re.compile(
    r"(?<![\w/.-])(?:(?:[\w.-]+/)+[\w.-]+\.[a-z]{1,5}\b|[A-Za-z_][\w.]*\(\)|_*[A-Za-z][A-Za-z0-9.]*_\w*[A-Za-z0-9]_*"
    r"|(?P<file>[\w-]+\.[a-z]{1,5}\b(?![./(]\w))|[a-z]{2,}[A-Z][a-z]\w*|(?P<proper>(?:[A-Z][a-z]+){2,}\b)"
    r"|(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{7,64}\b)",
    re.ASCII,
)
_QUOTED = re.compile(r'(?<!\w)["“]([^"“”`\n]{2,200})["”](?!\w)')
_PRODUCTS = re.compile(
    r"(?:Java|Type|Coffee|Apple)Script|Git(?:Hub|Lab)|WebSockets?|PowerShell|YouTube|[A-Z]\w+\.js|localStorage"
)
# Code can yield these without spelling them.
_VALUES = frozenset({"None", "True", "False", "true", "false", "null", "nil", "undefined"})
_NAME = re.compile(r"[@$*&.:]{0,2}\w+(?:(?:\.|::|->|#)\$?\w+)*[!?]?(?:\((?:\.\.\.|…)?\))?")
_SETTING = re.compile(r"""([\w.-]+)(?:=|: | = )["']?([\w.-]+)["']?""")
_HASH = re.compile(r"[0-9a-f]{7,64}")
_GAP = re.compile(r"\.\.\.|…|(?<=[/:=_ -])(?:<[\w -]+>|\{\w+\}|\*$)")
_JOINT = re.compile(r"""["']\s*[+.]?\s*[frbFRB$]?["']""")  # where one string literal goes on in the next
_REQUEST = re.compile(r"(?:GET|POST|PUT|PATCH|DELETE) (?=/)")


@dataclass(frozen=True)
class Term:
    text: str
    kind: Literal["code", "word", "quotation", "number"]  # a word, such as ContentType, may be plain prose
    start: int  # where it stands in its sentence, with any backticks or quotation marks
    end: int

    def is_in(self, source: str) -> bool:
        if self.kind == "number":
            return numbers.occurs(self.text, source)
        if self.kind == "quotation":  # people quote a label without its case or punctuation
            letters = _letters(_JOINT.sub("", source))
            return all(_letters(piece).removesuffix("s") in letters for piece in _GAP.split(self.text))
        if self.kind == "word":
            return self.text.removesuffix("s").lower() in source.lower()
        return occurs(self.text, source)


def terms(sentence: str, *, with_values: bool = False) -> list[Term]:
    """Those that code must show, each once, in order. sentence has no citations or list marker."""
    found = [term for term in every_term(sentence) if not numbers.is_trivial(term.text)]
    return list({term.text: term for term in found if with_values or term.text not in _VALUES}.values())


def every_term(sentence: str) -> list[Term]:
    found = []
    for start, end in code_spans(sentence):
        code = sentence[start:end]
        lines = code.strip().split("\n")[1:] if is_block(code) else [code.strip("`")]
        found += [Term(line.strip(), "code", start, end) for line in lines if line.strip(" `~")]
    rest = without_code(sentence)
    for match in _QUOTED.finditer(rest):
        found.append(Term(match[1], "quotation", *match.span()))
    rest = _QUOTED.sub(lambda match: "`" * len(match[0]), rest)
    for match in _BARE.finditer(rest):
        if not _PRODUCTS.fullmatch(match[0]) and not (match["file"] and not _is_file_name(match[0])):
            found.append(Term(match[0], "word" if match["proper"] else "code", *match.span()))
    found += [Term(match[0], "number", *match.span()) for match in numbers.in_prose(rest)]
    return sorted((term for term in found if re.search(r"\w", term.text)), key=lambda term: term.start)


def may_be_worked_out(term: Term) -> bool:
    """A number, an input or an output may be. A name is in the code, or is invented."""
    return term.kind == "number" or not is_name(term)


def is_value(term: Term) -> bool:
    """Whether it is a number, a string, a route or a truth value, and so names nothing."""
    is_literal = term.text in _VALUES or bool(re.match(r"""[-"'/0-9]""", _REQUEST.sub("", term.text)))
    return term.kind in ("number", "quotation") or is_literal


def occurs(term: str, source: str) -> bool:
    """A name must be there as whole words. Other code must be there as it is, apart from spacing and ellipses."""
    if not term.isdigit() and is_commit(term, source):
        return True
    if numbers.is_number(term) or (numbers.quantity(term) and term not in source):
        return numbers.occurs(term, source)
    if _is_a_constants_value(term, source):
        return True
    if _NAME.fullmatch(term) or re.fullmatch(r"\[[A-Z]\w+\]", term):  # or a C# attribute
        return all(_has_word(word, source) or _is_respelt(word, source) for word in re.findall(r"\w+", term))
    pieces = _GAP.split(_REQUEST.sub("", term))
    if all(_has_code(piece, source) for piece in pieces):
        return True
    return _has_setting(term, source) if _SETTING.fullmatch(term) else _is_paraphrased(pieces, source)


def is_commit(term: str, source: str) -> bool:
    """Whether term is a hash in source, or the start of one."""
    return bool(_HASH.fullmatch(term) and re.search(rf"\b{term}[0-9a-f]*\b", source))


def is_name(term: Term) -> bool:
    """Whether it is spelt like a function or a variable, and not like a message or a value."""
    return term.kind == "code" and bool(_NAME.fullmatch(term.text) and re.search(r"^_*[a-z]|\(", term.text))


def _is_a_constants_value(term: str, source: str) -> bool:
    """Code spells `x-sync` as X_SYNC or getXSync, and a generated enum's `NEW_MAIL` as Kind_NEW_MAIL."""
    if re.fullmatch(r"[A-Za-z]+(?:-[A-Za-z]+)+", term):
        in_camel_case = "".join(word.capitalize() for word in term.split("-"))
        is_a_constant = _has_word(term.replace("-", "_").upper(), source.replace("-", "_").upper())
        return is_a_constant or bool(re.search(rf"{in_camel_case}\b", source))
    return bool(re.fullmatch(r"[A-Z_]{4,}", term) and re.search(rf"[a-z]_{term}\b", source))


def _is_paraphrased(pieces: list[str], source: str) -> bool:
    """People shorten a call, or spell out what a template yields. A comparison or a condition must be exact."""
    code = " ".join(pieces)
    if re.search(r"[<>]=? ?[\w(-]|[=!]=|&&|\|\||!\w", re.sub(r"[-=]>|\w<[\w, ]+>", " ", code)):
        return False
    if re.fullmatch(r"[a-z-]+(?: [a-z-]+)+", code):  # a command, whose words the code spells as names
        return set(re.findall("[a-z]+", code)) <= {
            part for word in set(re.findall(r"\w+", source)) for part in parts(word)
        }
    words = [word.strip("_") for word in re.findall(r"\w+", code)]
    return all(
        _has_word(word.lower(), source.lower()) or word in _VALUES or word in ("0", "1") for word in words if word
    )


def _has_word(word: str, source: str) -> bool:
    """A name may follow an escape such as \\n, and two underscores join two names, as in a query's `owner__name`."""
    before = r"(?:(?<![A-Za-z0-9_])|(?<=[a-z]__)|(?<=\\[nrt0])|(?<=\\x[0-9a-fA-F]{2})|(?<=%[sdv]))"
    after = r"(?:(?![A-Za-z0-9_])|(?=__[a-z]))"
    return bool(re.search(before + re.escape(word) + after, source))


def _is_respelt(word: str, source: str) -> bool:
    """People write `NotFound` for `not_found`."""
    pieces = parts(word)
    return len(pieces) > 1 and bool(re.search(rf"(?i)\b{'_?'.join(map(re.escape, pieces))}\b", source))


def _has_code(piece: str, source: str) -> bool:
    """A number at either end must end there too: `x > 5` is not in `x > 50`."""
    code = _squeezed(piece).strip(",")
    before = r"(?<![0-9])" if code[:1].isdigit() else ""
    after = r"(?![0-9]|\.[0-9])" if code[-1:].isdigit() else ""
    return bool(re.search(before + re.escape(code) + after, _squeezed(source)))


def _has_setting(term: str, source: str) -> bool:
    """`retry=false` is how people write a setting, however the code spells it. The code must not say otherwise."""
    name, value = _SETTING.findall(term.lower())[0]
    lines = [line for line in source.lower().split("\n") if _has_word(name, line)]
    if value in ("true", "false") and lines and not any(re.search(r"\b(?:true|false)\b", line) for line in lines):
        return True
    return any(_has_word(value, line) for line in lines)


def _is_file_name(word: str) -> bool:
    return has_source_extension(word) and len(word.partition(".")[0]) > 1


def _squeezed(text: str) -> str:
    # Two numbers stay apart, so that the end of one can be seen.
    text = re.sub(r"\s+", "", re.sub(r"(?<=[0-9])\s+(?=[0-9])", "\0", text))
    return re.sub(r",(?=[)\]}])", "", text).replace("'", '"')


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
