"""The import aliases that a bundler's or a framework's configuration declares. It is read as text, and never run."""

import posixpath
import re

_CONFIGURATION = re.compile(
    r"(vite|vitest|webpack|rspack|rsbuild|rollup|svelte|nuxt|astro|vue|craco|next|babel|quasar|electron\.vite)"
    r"(?:\.[\w-]+)*\.[cm]?[jt]s"
)
_BY_CONVENTION = {
    "svelte": {"$lib": ["src/lib"]},
    "nuxt": {"~": ["app", "."], "@": ["app", "."], "~~": ["."], "@@": ["."]},
    "vue": {"@": ["src"]},
    "quasar": {"src": ["src"], "components": ["src/components"]},
}
_START = re.compile(r"""\balias(?:es)?['"]?\s*[:=]\s*[{\[]""")
_BRACKET = re.compile(r"[{}\[\]]")
_TARGET = r"((?:[^,(){}\n]|\((?:[^()]|\([^()]*+\))*+\))++)"
_ENTRIES = (
    re.compile(r"""\bfind:\s*+['"/]\^?([^'"\n]+?)/?['"/]\s*+,\s*+replacement:\s*+""" + _TARGET),
    re.compile(r"""[{,]\s*+(?://[^\n]*+\s*+)*+['"]?([\w$@~#/*.-]++)['"]?\s*+:\s*+""" + _TARGET),
)
_ASSIGNED = re.compile(r"""\balias(?:\[|\.set\()['"]([^'"\n]+)['"](?:\]\s*=|,)\s*+""" + _TARGET)
_STRING = re.compile(r"""['"`](?:\$\{[^}]*\})?([^'"`\n]*)['"`]""")


def read_aliases(path: str, text: str) -> dict[str, list[str]] | None:
    """In the form of a tsconfig's `paths`. None for any other file."""
    name = path.rpartition("/")[2]
    tool = _CONFIGURATION.fullmatch(name)
    if tool is None or not (".conf" in name or tool[1] == "webpack"):
        return None
    aliases = dict(_BY_CONVENTION.get(tool[1], {}))
    if "laravel-vite-plugin" in text:
        aliases["@"] = ["resources/js"]
    entries = [entry for block in _blocks(text) for pattern in _ENTRIES for entry in pattern.findall(block)]
    for alias, target in entries + _ASSIGNED.findall(text):
        pieces = [piece.strip("/*") for piece in _STRING.findall(target)]
        if alias not in ("find", "replacement") and (pieces or "__dirname" in target):
            aliases[alias.replace("\\", "").rstrip("/*$")] = [posixpath.join(".", *pieces)]
    paths = {}
    for alias, targets in aliases.items():
        paths[alias] = targets
        paths[f"{alias}/*"] = [posixpath.join(target, "*") for target in targets]
    return paths


def _blocks(text: str) -> list[str]:
    found = []
    for start in _START.finditer(text):
        depth = 0
        for bracket in _BRACKET.finditer(text, start.end() - 1):
            depth += 1 if bracket[0] in "{[" else -1
            if not depth:
                found.append(text[start.end() - 1 : bracket.end()])
                break
    return found
