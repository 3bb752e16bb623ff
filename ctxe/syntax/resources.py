"""The keys of the files that hold translations, settings and environment variables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TRANSLATIONS = re.compile(
    r"(?i)(?:^|/)(?:(?:locales?|_locales|lang|langs|languages|i18n|l10n|intl|translations?|messages|dictionaries)/"
    r"(?:[^/]+/)*[^/]+\.(?:json5?|ya?ml|php|[jt]s|toml|ftl)|values[^/]*/(?:strings|plurals|arrays)[^/]*\.xml"
    r"|[^/]*messages[^/]*\.(?:properties|json|ya?ml)|[^/]+\.(?:arb|resx|strings|po)|(?:strings|translations?|en(?:-\w+)?)\.json)$"
)
_SETTINGS = re.compile(
    r"(?:^|/)(?:(?:application|bootstrap)[\w-]*\.(?:properties|ya?ml)|appsettings[\w.]*\.json"
    r"|config/[\w-]+\.(?:php|ya?ml|json|toml)|app/Config/[\w-]+\.php|(?:config|settings)[\w.-]*\.(?:ya?ml|json|toml))$"
)
_ENVIRONMENT = re.compile(r"(?:^|/)(?:\.env\.[\w.]+|(?:docker-)?compose[\w.-]*\.ya?ml|Dockerfile[\w.-]*)$")
# A language's code as a folder, a file's name or the end of one: fr/, pt-BR.json, messages_de.properties.
_LOCALE = re.compile(r"(?:^|[/_.-])([a-z]{2,3})(?:[-_@]r?[A-Za-z]{2,8})?(?:\.lproj)?(?=/|\.\w+$)")
_OTHER_LANGUAGES = frozenset(
    "af am ar az be bg bn br bs ca cs cy da de el eo es et eu fa fi fil fr ga gl gu he hi hr hu hy id is it ja ka kk "
    "km kn ko ku lt lv mk ml mn mr ms my nb ne nl nn no oc pa pl pt ro ru si sk sl sq sr sv sw ta te th tk tl tr ug "
    "uk ur uz vi zh".split()
)
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`"""
_NESTED = re.compile(
    rf"(?P<key>{_STRING}|\b\w++)\s*+(?::|=>)|{_STRING}|//[^\n]*+|/\*(?s:.*?)\*/|(?P<open>[{{\[])|(?P<close>[}}\]])"
)
_INDENTED = re.compile(
    r"""(?m)^(?P<indent> *+)["']?(?P<key>\w[\w.@-]*+)["']?:(?:[ \t]++(?P<value>[^\s#])|[ \t]*+(?:#.*)?$)"""
)
_FLAT = {
    "xml": r"""<(?:string|plurals|string-array)\s[^>]*?name="(?P<key>[^"]+)""",
    "resx": r"""<data\s+name="(?P<key>[^"]+)""",
    "strings": r"""(?m)^"(?P<key>[^"\n]+)"\s*=""",
    "po": r"""(?m)^msgid "(?P<key>[^"\n]+)""",
    "": r"""(?m)^\[(?P<section>[\w.-]+)\]|^[ \t]*+(?P<key>\w[\w.-]*+)[ \t]*+[=:]""",
}
_ESCAPE = re.compile(r"\\u([0-9a-cA-CefEF][0-9a-fA-F]{3}|[dD][0-7][0-9a-fA-F]{2})")
_NOT_SAID = re.compile(r"(?m)<[^<>]*>?|\{+[^{}]*\}+|(?<!\w):\w+|%[\w$()]+|\\n|\bmsg(?:str|id|ctxt)\w*|^\s*(?:#|//).*")
_VARIABLE = re.compile(r"(?m)^[ \t]*+(?:#[ ]?|-[ ]|export |ENV |ARG )?(?P<key>[A-Z][A-Z0-9_]++)(?:=|: |$)")


class Entry(NamedTuple):
    key: str  # with the keys around it, joined by dots
    start: int  # of its own name, in characters


def channel_of(path: str) -> str | None:
    """What kind of keys a file holds, if any."""
    if _ENVIRONMENT.search(path):
        return "environment"
    if _TRANSLATIONS.search(path):
        return "translation"
    return "setting" if _SETTINGS.search(path) else None


def is_another_language(path: str) -> bool:
    """Whether these are the translations of keys that the English or the default file declares."""
    return any(code in _OTHER_LANGUAGES for code in _LOCALE.findall("/".join(path.split("/")[-3:])))


def entries(path: str, text: str) -> list[Entry]:
    extension = path.rpartition(".")[2].lower()
    if _ENVIRONMENT.search(path):
        return [Entry(found["key"], found.start("key")) for found in _VARIABLE.finditer(text)]
    if extension in ("json", "json5", "arb", "php", "js", "ts"):
        return [each for each in _nested(text) if not each.key.startswith("@")]
    if extension in ("yaml", "yml"):
        return list(_indented(text))
    found, section = [], ""
    for match in re.finditer(_FLAT.get(extension, _FLAT[""]), text):
        if match["key"]:
            found.append(Entry(section + match["key"], match.start("key")))
        else:
            section = match["section"] + "."
    return found


def texts(path: str, text: str) -> Iterator[tuple[str, str]]:
    """Each key of a translation file with what it says, less markup and placeholders."""
    found = entries(path, text)
    for entry, end in zip(found, [*(each.start for each in found[1:]), len(text)], strict=False):
        own = entry.key if path.endswith(".po") or " " in entry.key else entry.key.rpartition(".")[2]
        start = entry.start + len(entry.key if text.startswith(entry.key, entry.start) else own)
        said = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text[start:end])
        yield entry.key, _NOT_SAID.sub(" ", said)


def spellings(path: str, key: str) -> list[str]:
    """The ways in which code may ask for a key: also with its file's name before it, or without its language."""
    stem = path.rpartition("/")[2].partition(".")[0]
    key = re.sub(r"[._](?:zero|one|two|few|many|other)$|\.(?:message|defaultMessage)$", "", key) or key
    if path.endswith(".php"):
        return [f"{stem}.{key}"]
    first, _, rest = key.partition(".")
    is_language = bool(rest) and path.endswith((".yml", ".yaml")) and first[:2] in (*_OTHER_LANGUAGES, "en")
    return [key, f"{stem}.{key}", *([rest] if is_language and len(first) in (2, 5) else [])]


def _nested(text: str) -> Iterator[Entry]:
    around: list[str] = []
    latest, latest_end = "", 0
    for token in _NESTED.finditer(text):
        if key := token["key"]:
            latest, latest_end = key.strip("\"'`"), token.end()
            if around:
                yield Entry(".".join([*filter(None, around), latest]), token.start() + (key != latest))
        elif token["open"]:
            around.append("" if not around or text[latest_end : token.start()].strip() else latest)
        elif token["close"] and around:
            around.pop()


def _indented(text: str) -> Iterator[Entry]:
    around: list[tuple[int, str, bool]] = []  # indent, key, and whether it has a value, which may go on below it
    for line in _INDENTED.finditer(text):
        indent = len(line["indent"])
        while around and around[-1][0] >= indent:
            around.pop()
        if not (around and around[-1][2]):
            around.append((indent, line["key"], line["value"] not in (None, "&")))
            yield Entry(".".join(key for _, key, _ in around), line.start("key"))
