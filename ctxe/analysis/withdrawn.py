"""What an edit took away without removing a definition: a re-export, a route, a key, an event or a setting."""

import re
from collections.abc import Iterator

from ctxe.analysis.changes import Change
from ctxe.graph.rows import Reference
from ctxe.graph.walks import walk
from ctxe.indexing.view import Index
from ctxe.languages import GRAMMARS
from ctxe.query.grep import escaped
from ctxe.query.occurrences import kind_of_file
from ctxe.store.rows import Match
from ctxe.syntax import resources

_SHARES_NAMES = re.compile(r"^\s*(?:export\b|pub(?:\(\w+\))? (?:use|mod)\b|from \S+ import\b|import\b)|\bexports\b")
_SHARES_ALL = re.compile(r"(?:export|import) \*|::\*|\.\.\.require|^export '")
_PATH = re.compile(r"""["'`]([\w/{}:<>.*^$-]*)["'`]""")
_ROUTES_FILE = re.compile(r"(?i)route|urls")
_FRONT_DOOR = re.compile(r"(?:^|/)(?:__init__|index|mod|lib)\.\w+$")
_LISTENS = re.compile(
    r"""(?i)\b(?:on|once|\w*listen\w*|subscribe|process|consume|task)\w*\((?:name=)?["'`]([\w.:/-]+)["'`]"""
)
_SENDS = "emit|publish|dispatch|trigger|send|enqueue|add"
MOST_NAMES = 1000
_ANY_FILES = 4


def may_withdraw(change: Change) -> bool:
    """Whether it could have taken away a name that other files import. This needs no index."""
    is_front_door = change.path.endswith("__init__.py")
    lines = [line for line in change.removed_lines if _SHARES_NAMES.search(line)]
    return any(is_front_door or re.search(r"export (?:\*|\{|type \{)|pub.* use ", line) for line in lines)


def broken_imports(index: Index, change: Change) -> Iterator[tuple[Reference, bool]]:
    """The uses of a name that the file no longer offers, directly or through barrels, and whether each is sure."""
    if not change.before or not change.after or not any(map(_SHARES_NAMES.search, change.before.text.split("\n"))):
        return
    removed = "\n".join(change.removed_lines)
    words = set(re.findall(r"[\w$]+", removed)) - {each.name for each in change.removed}
    takes_many = any(map(_SHARES_ALL.search, change.removed_lines)) or "default" in words
    if not words:
        return
    users = _importers(index, change.path)
    missing = index.graph.missing_in(users)
    offered = {symbol.name for symbol in index.graph.named(*{site.name for site in missing})} if takes_many else set()
    broken = {(site.path, site.name) for site in missing if site.kind == "import"}
    module = re.sub(r"/?(?:__init__|index|mod|lib)$", "", change.path.rpartition(".")[0]).rpartition("/")[2]
    for site in missing:
        if site.name not in words and site.name not in offered:
            continue
        before = index.lines(site.path)[site.line - 1].encode()[: site.column].decode(errors="replace")
        if (site.path, site.name) in broken or re.search(rf"\b{re.escape(module)}(?:\.|::)$", before):
            yield site, site.name in words or site.kind == "import"


def _importers(index: Index, path: str) -> set[str]:
    """The files that may get names from this one: through any few files, and then through any number of front doors."""
    importers = index.graph.importers
    near = {step.edge.path for step in walk([path], importers, lambda edge: edge.path, _ANY_FILES)}
    doors = filter(_FRONT_DOOR.search, near)
    far = walk(doors, importers, lambda edge: edge.path, len(index.files), lambda it: bool(_FRONT_DOOR.search(it.path)))
    return near | {step.edge.path for step in far}


def _removed_routes(index: Index, change: Change) -> set[str]:
    """The strings that the edit took out, and that may have been the paths of routes."""
    paths = {path for line in change.removed_lines for path in _PATH.findall(line) if path.strip("/")}
    only_links = change.path in index.files and kind_of_file(index, change.path) in ("template", "docs")
    if not paths or only_links or index.attributes.classify(change.path) == "test":
        return set()
    if _ROUTES_FILE.search(change.path) or change.path in {it.path for it in index.graph.entries()}:
        return paths
    return {path for path in paths if path.startswith("/")}  # the others are keys, files and the like


def stranded_requests(index: Index, change: Change) -> Iterator[Reference]:
    """The requests that match no route now, and that have a path which the edit took out of this file."""
    if not (paths := _removed_routes(index, change)):
        return
    spelled = [{step for step in path.lower().split("/") if step.replace("-", "").isidentifier()} for path in paths]
    for request in index.graph.unmatched_requests():
        steps = set(request.name.split("/"))
        if request.path != change.path and any(words and words <= steps for words in spelled):
            yield request


def _unheard_events(index: Index, change: Change) -> set[str]:
    kept = change.after.text if change.after else ""
    heard = {name for line in change.removed_lines for name in _LISTENS.findall(line) if name not in kept}
    return heard - {entry.label for entry in index.graph.entries()} if heard else set()


def stranded_users(index: Index, change: Change) -> Iterator[tuple[Match, str, bool]]:
    """The lines that still use a key, a setting or an event which this file had and nothing has now.

    Each comes with that name, and whether it is sure. The graph keeps no such use once it leads nowhere.
    """
    keys, events = _removed_keys(index, change), _unheard_events(index, change)
    is_a_settings_module = bool(re.search(r"(?:^|/)settings(?:/\w+)?\.py$", change.path))
    settings = [it.name for it in change.removed if is_a_settings_module and not index.graph.named(it.name)]
    wanted = [(name, rf"\(\s*[\"'`]{escaped(name)}[\"'`]", "." in name) for name in keys]
    wanted += [(name, rf"\bsettings\.{name}\b", True) for name in settings]
    wanted += [(name, rf"(?i:{_SENDS})\w*\(\s*[\"'`]{escaped(name)}[\"'`]", False) for name in sorted(events)]
    matches = index.grep("|".join(pattern for _, pattern, _ in wanted[:MOST_NAMES])) if wanted else []
    for match in (it for it in matches if it.path != change.path and index.files[it.path].language in GRAMMARS):
        yield from ((match, name, is_sure) for name, pattern, is_sure in wanted if re.search(pattern, match.text))


def _removed_keys(index: Index, change: Change) -> list[str]:
    """As code asks for them. A key that one translation lacks falls back on the default language's."""
    path = change.path
    if not change.before or not resources.channel_of(path) or resources.is_another_language(path):
        return []
    before, after = (
        {it.key for it in resources.entries(path, each.text if each else "")} for each in (change.before, change.after)
    )
    gone = [key for key in sorted(before - after)[:MOST_NAMES] if not index.graph.named(key)]
    return [spelling for key in gone for spelling in resources.spellings(path, key)]
