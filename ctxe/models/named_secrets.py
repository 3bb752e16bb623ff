"""Secrets that have no format of their own, and are known by the name that they are kept under.

The text may be a chunk or a hunk, which no parser would take, so structure is read from the lines.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

Place = tuple[int, int]  # offsets in the text

_SETTINGS_FILE = re.compile(
    r"(?:\.(?:ya?ml|json[c5]?|toml|ini|cfg|conf|cnf|config|properties|xml|plist|tf|tfvars|hcl|service|env)"
    r"|(?:^|/)(?:\.env[^/]*|(?:Docker|Container)file[^/]*))(?:\.(?:example|sample|template|dist|j2))?$"
)
# Here "password" is the key of a label.
_TRANSLATIONS = re.compile(r"(?i)(?:^|/)(?:_?locales?|i18n|l10n|langs?|translations?|messages|strings)(?![a-z])")

_SECRET_WORD = re.compile(
    r"(?i)(?:pass|pw|psk|secret|token|key|cred|auth|cookie|salt|pepper|identified by)[\w.-]{0,40}+"
)
_NAME_START = re.compile(r"[\w.-]*$")
# Matched against a name's words, in small letters with a space after each.
_HOLDS_A_SECRET = re.compile(
    r"(?:pass ?(?:word|wd|phrase|code)s?|\b(?:require|db|key|store|smtp)?pass|pwd|\bpw|psk|secrets?"
    r"|(?<!page )(?<!tik)token|credentials?|\bsalt|pepper"
    r"|identified by|(?:api|access|secret|private|signing|auth|encryption|master|app|licen[cs]e|account|shared"
    r"|client|service|admin|hmac|jwt|aes|subscription) ?keys?)"
    r" (?:(?:\d+|value|base|b|hex|prod|production|staging|dev|test|old|new|default) )*$"
)
_MAY_HOLD_ONE = re.compile(r"pass ?word|secret|token|credential|(?:keys?|auth|authorization|cookie) (?:\d+ )?$")
_IS_ABOUT_ONE = re.compile(r"\b(?:public|pub|id|name|type|url|uri|path|file|checksum|hash|cache|primary|foreign) ")

_TYPE = r"(?:: ?&?(?:'static )?[\w.<>\[\]?]+| string|\[\d*\]| \{ get;[ a-z;]*\})?"
_JOINT = re.compile(
    rf"""(?P<entry>["']?\s+value ?[=:] *|</(?:key|name)>\s*<(?:string|value)>|["'],\s*["']value["']: *)"""
    rf"""|(?P<assigned>["']?\]?{_TYPE} *(?::=|=>|[=!]==?|\?=|:-|=)|["']?:(?!:)|["'][ \t]+:)[ \t]*(?:\(?\s*(?=["'`]))?"""
    r"""|(?P<element>["']?(?: [\w:]+="[^"]*")*>)"""
    r"""|(?P<fallback>["']?[)\]]?\s*(?:\|\||\?\?|\?:|or)\s*(?=["'`]))"""
    r"""|(?P<argument>(?:["'], ?(?:default ?= ?)?|\(\s*)(?=\w{0,6}\(?["'`]))"""
    r"""|(?P<space>[ \t]+)"""
)
_QUOTED = re.compile(
    r"(?:[\w.:\[\]]{0,30}(?:byte|from|Str|String|string|of)\(|[bru@])?"  # such as []byte( or String::from(
    r"""(["'`])((?:\\.|(?!\1).){1,4000}+)(?:\1|\Z)"""
)
_BARE = re.compile(r"""[^\s"'`;<]{1,4000}""")
_REST_OF_LINE = re.compile(r".{0,2000}?(?=[ \t]#|;?[ \r]?\\?$)", re.MULTILINE)
_LINE_START = re.compile(r"\s*(?:[#;] ?)?(?:- |export )?")
_REFERENCE = re.compile(
    r"\$\{|\$\(|\{\{|#\{|%\(|\{[\w.]*\}|^\$(?:[A-Z][A-Z0-9_]*|[a-z][A-Za-z_]*)\b|^%\w+%?$|^<.*>$|^[!*&][a-z_-]+\b(?!\S)"
    r"|^[\[{|>][\]}+-]?,?$|^(?:\.{0,2}/|~/)[a-z_.-]+\b|://|^(?:var|local|data|module|env)[.(]|^[*x.]+$"
    r"|^[~^>=]*[0-9]+\.[0-9]+\.|^!ENV |^\[\w+ "
)
_SHELL_DEFAULT = re.compile(r"\$\{\w+:-?([^${}?]+)\}?$")
_EXPRESSION = re.compile(r"[(\[]|^\w{1,20}(?:\.|->|::)[A-Za-z_][a-z]{2}")
_NO_SECRET = frozenset(
    "true false null none nil yes no on off read write inherit required optional string error warn".split()
)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_SOUNDS_LIKE_A_WORD = re.compile(
    r"(?i)(?=.*[aeiouy])(?!.*(?:[^aeiouy]{5}|[jqz][^aeiou]))[a-z]{3,}|https?|html|\w*sql\w*|xml|json|jwt|[gt]rpc"
)
_INDENTED_VALUE = re.compile(r"""[ \t]*(?:- )?(?:[\w.-]+: +)?["']?([^\s"']+)["']?\s*(?:#.*)?$""")
_PHRASE = re.compile(r"[a-z]{4,}(?:-[a-z]{4,}){2,}|[a-z]{15,}")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_SECRET_DATA = re.compile(r"^ *(?:stringData|data):", re.MULTILINE)
_DOCUMENT = re.compile(r"^ ?---.*", re.MULTILINE)
_KIND = re.compile(r"kind: *[\"']?Secret\b")
_LINE = re.compile(r"^.*$", re.MULTILINE)


def looks_random(value: str) -> bool:
    """Names and sentences are made of words. A generated value changes case, or turns to digits, every few letters."""
    pieces = _PIECE.findall(value)
    numbers, length = sum(piece.isdigit() for piece in pieces), sum(map(len, pieces))
    if length < 8 or numbers == len(pieces):
        return False
    if not numbers and not re.search(r"[a-z][A-Z]", value):
        return False
    in_words = sum(len(piece) for piece in pieces if _SOUNDS_LIKE_A_WORD.fullmatch(piece))
    return in_words < 0.65 * length or numbers >= 4


def is_reference(value: str) -> bool:
    """A variable, a path or a blank to fill in, which says where the secret is and is none itself."""
    return bool(_REFERENCE.search(value))


def is_settings_file(path: str) -> bool:
    return bool(_SETTINGS_FILE.search(path)) and not _TRANSLATIONS.search(path)


def named_secrets(text: str, path: str) -> Iterator[Place]:
    in_settings = is_settings_file(path)
    for word in _SECRET_WORD.finditer(text):
        if not (joint := _JOINT.match(text, word.end())):
            continue
        line_start = text.rfind("\n", 0, word.start()) + 1
        before = text[max(line_start, word.start() - 80) : word.start()]
        lead = _NAME_START.sub("", before, count=1)
        name = "".join(f"{piece.lower()} " for piece in _PIECE.findall(before[len(lead) :] + word[0]))
        is_certain = bool(_HOLDS_A_SECRET.search(name))
        if not is_certain and (not _MAY_HOLD_ONE.search(name) or _IS_ABOUT_ONE.search(name)):
            continue
        yield from _value(text, joint, lead, is_certain, in_settings)
    if in_settings:
        yield from _kubernetes_secrets(text)


def _kubernetes_secrets(text: str) -> Iterator[Place]:
    """A chunk may lack the line that says what the object is. Then the values' encoding tells."""
    bounds = [0, *(marker.end() for marker in _DOCUMENT.finditer(text)), len(text)]
    for first, last in pairwise(bounds):
        is_a_secret = bool(_KIND.search(text, first, last))
        for block in _SECRET_DATA.finditer(text, first, last):
            is_secret = "stringData" in block[0] or is_a_secret
            for start, end in _values_below(text, block.end()):
                value = text[start:end]
                if is_secret or (_BASE64.fullmatch(value) and (value.endswith("=") or looks_random(value))):
                    yield start, end


def _value(text: str, joint: re.Match[str], lead: str, is_certain: bool, in_settings: bool) -> Iterator[Place]:
    """The value after a name, if it is a secret. lead is what stands before the name on its line."""
    kind, start = joint.lastgroup, joint.end()
    is_setting = in_settings and is_certain and kind in ("entry", "assigned", "element")
    if quoted := _QUOTED.match(text, start):
        start, value = quoted.start(2), quoted[2]
    elif is_setting and _takes_the_line(joint, lead) and (rest := _REST_OF_LINE.match(text, start)):
        value = rest[0].rstrip()
        if value in ("", "|", "|-", ">", ">-"):
            yield from (it for it in _values_below(text, start) if value or looks_random(text[it[0] : it[1]]))
    elif bare := _BARE.match(text, start):
        value = _bare_value(bare[0], lead)
    else:
        return
    if fallback := _SHELL_DEFAULT.match(value):
        start, value = start + fallback.start(1), fallback[1]
    if is_reference(value) or value.lower() in _NO_SECRET:
        return
    end = start + len(value)
    if _is_no_label(value) if is_setting else _is_secret_in_code(value, joint, end, is_certain, bool(quoted)):
        yield start, end


def _takes_the_line(joint: re.Match[str], lead: str) -> bool:
    starts_the_line = joint.lastgroup == "assigned" and bool(_LINE_START.fullmatch(lead))
    return (joint.lastgroup == "entry" or starts_the_line) and "<" not in joint[0]


def _is_no_label(value: str) -> bool:
    return len(value) >= 4 and not re.fullmatch(r"(?i)[a-z _-]*(?:password|secret|token|key)[a-z _-]*", value)


def _is_secret_in_code(value: str, joint: re.Match[str], end: int, is_certain: bool, is_quoted: bool) -> bool:
    if " " in value or not value.isascii() or (not is_quoted and _EXPRESSION.search(value)):
        return False  # a sentence, or an expression
    if is_certain and (is_quoted or _is_option(joint.string, joint, end)):
        return looks_random(value) or (joint.lastgroup != "argument" and _is_no_constant(value))
    return len(value) >= (10 if is_certain else 16) and looks_random(value)


def _bare_value(word: str, lead: str) -> str:
    """Less what ends it in a URL, in a shell's default or in a list."""
    value = word.partition("&")[0] if lead.endswith(("?", "&")) else word
    return value.partition("}")[0] if lead.endswith("${") else value.rstrip(",)}].")


def _is_option(text: str, joint: re.Match[str], end: int) -> bool:
    """NAME=value, as a shell or a connection string has it. A keyword argument is followed by a comma or a bracket."""
    return joint[0] in ("=", ":-") and not text.startswith((",", ")"), end)


def _is_no_constant(value: str) -> bool:
    """A digit, a symbol or a row of unrelated words tells a person's password from a constant such as "csrf_token"."""
    if len(value) < 7 or not re.search(r"[A-Za-z]", value) or re.search(r"[\\(){}\[\]<>,=/]", value):
        return False
    is_phrase = _PHRASE.fullmatch(value) and not re.search(r"pass|secret|token|key", value)
    return bool(is_phrase or re.search(r"[0-9]|[A-Za-z][!@#$%^&*+~]", value))


def _values_below(text: str, offset: int) -> Iterator[Place]:
    """The values on the lines that are indented under the line at offset."""
    lines = _LINE.finditer(text, text.rfind("\n", 0, offset) + 1)
    head = next(lines)[0]
    depth = len(head) - len(head.lstrip())
    for below in lines:
        line, start = below[0], below.start()
        if line.lstrip().startswith("#"):
            continue
        is_item = line.startswith("- ", depth) and not head.startswith("- ", depth)  # a list need not be indented
        if line.strip() and len(line) - len(line.lstrip()) <= depth and not is_item:
            return
        if (match := _INDENTED_VALUE.match(line)) and not is_reference(match[1]) and not match[1].endswith(":"):
            yield start + match.start(1), start + match.end(1)
