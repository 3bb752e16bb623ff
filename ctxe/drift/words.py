"""Names, variables and flags that the code no longer has. Only history can tell that one was ever ours."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from functools import cache, partial

from ctxe.analysis.changes import Version
from ctxe.drift.mentions import Mention
from ctxe.drift.pages import is_prose
from ctxe.drift.suspects import Suspect, Trace
from ctxe.indexing.terms import parts
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.query.grep import escaped
from ctxe.query.skipped import names_in_skipped
from ctxe.syntax import resources
from ctxe.syntax.definitions import Definition

FEW = 200  # words, which one search finds sooner than all the code is read
SHORTEST = 4
SMALLEST_FAMILY = 4  # variables with one prefix
_PREFIX = r"""(?i:prefix\w*|envconfig\.Process)\W+["']([A-Za-z]+)_?["']|["'`]([A-Z]+)_(?:["']|\$?\{|%s)"""
_MEMBER = re.compile(r"\b([A-Z]\w+)(?:\.|::|->|#|\\)\$?(\w+)$")
_WRITTEN_MEMBER = re.compile(r"\b([A-Z]\w+)(?:\.|::|->|#|\\)(?=(\w+))")
_Member = tuple[str, str]  # its type's name, and its own
_SEPARATORS = bytes(byte if re.match(r"[\w-]", chr(byte)) else 32 for byte in range(256))
_DECLARES_A_FLAG = re.compile(r"(?i)flag|option|arg|\blong\b|usage|--[\w-]+[)|]")


def is_code(path: str, attribute: str) -> bool:
    """Whether it could be where a name comes from."""
    return attribute in ("production", "benchmark") and not is_prose(path) and not _is_translated(path)


def _is_translated(path: str) -> bool:
    return resources.channel_of(path) == "translation"


def lost_words(index: Index, mentions: Sequence[Mention]) -> Iterator[Suspect]:
    lost = _unwritten(index, [it for it in mentions if it.kind in ("name", "variable", "flag")])
    skipped = names_in_skipped(index, {word for words in lost.values() for word in words})
    ours = _variables(
        index, {it.text.partition("_")[0] for it, words in lost.items() if words and it.kind == "variable"}
    )
    for mention, words in lost.items():
        if word := next((word for word in reversed(words) if word not in skipped), ""):
            trace = Trace(word, partial({"name": _defines, "variable": _reads, "flag": _declares}[mention.kind], word))
            shown = mention.text if mention.kind == "flag" else word
            near = _near_miss(index, mention, ours) if mention.kind == "variable" else ""
            yield Suspect(mention, f"`{shown}` is not in the code", bool(near), trace, now=near)
    yield from _lost_members(index, [it for it, words in lost.items() if it.kind == "name" and not words])


def _unwritten(index: Index, mentions: Sequence[Mention]) -> dict[Mention, list[str]]:
    """Each mention's words that no file has in any spelling, prose aside."""
    own = {mention: _words_of(mention) for mention in mentions}
    prefixes = _prefixes(index) if any(it.kind == "variable" for it in own) else set()
    spellings = {(it.kind, word): _spellings(it.kind, word, prefixes) for it, words in own.items() for word in words}
    written = _written(index, set().union(*spellings.values()))
    return {it: [word for word in words if written.isdisjoint(spellings[it.kind, word])] for it, words in own.items()}


def _variables(index: Index, prefixes: set[str]) -> set[str]:
    """The product's own names that start with one of these."""
    code = (path for path, file in index.files.items() if file.language in GRAMMARS and is_code(path, file.attribute))
    start = rf"\b(?:{'|'.join(prefixes)})_"
    return set(re.findall(rf"{start}\w+", "\n".join(index.texts(code, start)))) if prefixes else set()


def _near_miss(index: Index, mention: Mention, ours: set[str]) -> str:
    """One of the product's own variables that is spelt almost the same, and that the page does not have as well."""
    prefix, page = mention.text.partition("_")[0], "\n".join(index.lines(mention.line.path))
    family = {it for it in ours if it.startswith(f"{prefix}_")}
    if len(family) < SMALLEST_FAMILY or any(it.endswith("_") and mention.text.startswith(it) for it in family):
        return ""  # or its name is put together at run time
    rests = {it.removeprefix(prefix): it for it in family}
    near = get_close_matches(mention.text.removeprefix(prefix), rests, 1, cutoff=0.88)
    return rests[near[0]] if near and not re.search(rf"\b{rests[near[0]]}\b", page) else ""


def _lost_members(index: Index, mentions: Sequence[Mention]) -> Iterator[Suspect]:
    """`Cart.total` has gone though other code has both words, if no type of that name has or inherits it."""
    pairs = {it: (found[1], found[2]) for it in mentions if (found := _MEMBER.search(it.text))}
    lost = _without_inherited(index, _undefined(index, set(pairs.values())))
    lost -= _written_members(index, {owner for owner, _ in lost})
    for mention, (owner, member) in pairs.items():
        if (owner, member) in lost:
            trace = Trace(member, partial(_has_member, f".{owner}.{member}"), owner=owner)
            yield Suspect(mention, f"`{owner}` has no `{member}`", trace=trace)


def _undefined(index: Index, members: set[_Member]) -> set[_Member]:
    defined = index.graph.named(*map(".".join, members)) if members else []
    return members - {tuple(symbol.qualified.split(".")[-2:]) for symbol in defined}


def _without_inherited(index: Index, members: set[_Member]) -> set[_Member]:
    """Less those that are a word in a file of their type, or of a type above it."""
    types = index.graph.named(*{owner for owner, _ in members}) if members else []
    ancestors = index.graph.ancestors(it.id for it in types)
    bases = index.graph.symbols(base for own in ancestors.values() for base in own)
    words_in = cache(lambda path: set(re.findall(r"\w+", index.source(path))))
    homes = defaultdict[str, set[str]](set)
    for it in types:
        homes[it.name] |= {it.path, *(bases[base].path for base in ancestors.get(it.id, ()) if base in bases)}
    return {(owner, name) for owner, name in members if not any(name in words_in(path) for path in homes[owner])}


def _written_members(index: Index, owners: set[str]) -> set[_Member]:
    texts = index.texts(_sources(index), "|".join(owners) if len(owners) <= FEW else "") if owners else []
    return {member for text in texts for member in _WRITTEN_MEMBER.findall(text)}


def _has_member(ending: str, version: Version) -> bool:
    return any(f".{name}".endswith(ending) for name in version.definitions)


def _sources(index: Index) -> list[str]:
    return [path for path in index.files if not is_prose(path) and not _is_translated(path)]


def _words_of(mention: Mention) -> list[str]:
    if mention.kind == "flag":
        return [mention.text.removeprefix("--").removeprefix("no-")]
    words = re.findall(r"\w+", mention.text)
    return [word for word in words if len(word) >= SHORTEST and not re.match(r"[0-9]|__\w+__$", word)]


def _prefixes(index: Index) -> set[str]:
    """The names that the code puts before its variables at run time."""
    lines = "\n".join(match.text for match in index.grep(_PREFIX) if not is_prose(match.path))
    return {"".join(groups).lower() for groups in re.findall(_PREFIX, lines)}


def _spellings(kind: str, word: str, prefixes: set[str]) -> set[str]:
    """Libraries make flags, variables and keys from the names of fields."""
    pieces, found = parts(word), {word}
    if kind == "name" or not pieces:
        return found | ({"-".join(pieces)} if "_" in word.strip("_") else set())
    for own in [pieces, pieces[1:]] if pieces[0] in prefixes and pieces[1:] else [pieces]:
        title = "".join(piece.title() for piece in own)
        found |= {"_".join(own), "-".join(own), "_".join(own).upper(), title, own[0] + title[len(own[0]) :]}
    return found


def _written(index: Index, wanted: Collection[str]) -> set[str]:
    """Those of these words that some file has, prose aside."""
    pattern = "|".join(map(escaped, wanted)) if len(wanted) <= FEW else ""
    tokens = set[bytes]()
    for text in index.texts(_sources(index), pattern) if wanted else ():
        tokens.update(text.encode(errors="replace").translate(_SEPARATORS).split())
    tokens |= {piece for token in tokens if b"-" in token for piece in (token.strip(b"-"), *token.split(b"-"))}
    return {word for word in wanted if word.encode() in tokens}


def _defines(word: str, version: Version) -> bool:
    """A name that the code only used is a library's."""
    if not re.search(rf"\b{word}\b", version.text):
        return False
    if resources.channel_of(version.path):
        return any(word in entry.key.split(".") for entry in resources.entries(version.path, version.text))
    is_a_key = len(parts(word)) > 1 and re.search(rf"""["']{word}["',]""", version.text)
    own = (it for it in version.listed if "override" not in it.signature.split())
    return bool(is_a_key and version.language in GRAMMARS) or any(word in _own_words(it) for it in own)


def _own_words(definition: Definition) -> list[str]:
    return definition.qualified.split(".") if definition.kind == "module" else [definition.name]


def _reads(word: str, version: Version) -> bool:
    """A variable that only a container or a workflow set may be another program's."""
    if version.language not in GRAMMARS:
        return False
    uses = rf"""["']{word}["']|\benv\.{word}\b|^\W*(?:\w+ )*{word}\b *[:=]|\$\{{?{word}\b"""
    return bool(re.search(uses, version.text, re.MULTILINE))


def _declares(word: str, version: Version) -> bool:
    lines = re.findall(rf"""(?m)^.*(?:["'](?:--)?{word}["' =]|--{word}[)|=]).*""", version.text)
    return version.language in GRAMMARS and any(
        _DECLARES_A_FLAG.search(line) or f'"--{word}",' in line for line in lines
    )
