"""A codebase at a glance: its modules, where it starts, and the words that it uses."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from ctxe.analysis.dependencies import file_links, ratio
from ctxe.graph.rows import Symbol
from ctxe.indexing.terms import parts
from ctxe.indexing.view import Index
from ctxe.languages import family_of
from ctxe.languages.parts import parse
from ctxe.store.rows import File, Match
from ctxe.syntax.prose import prose_at

LARGE_SHARE = 0.25  # a folder with more of the files than this is shown as its subfolders
MOST_SUBFOLDERS = 100  # unless it has more than this, such as one for each plugin, which would all be too small to show
_HANDLER = re.compile(
    r"\w+\.(route|get|post|put|patch|delete|websocket|command|group|task)\b|(Get|Post|Put|Patch|Delete)\(|"
    r"(Get|Post|Put|Patch|Delete|Request)Mapping\b|Http(Get|Post|Put|Patch|Delete)\b"
)
_FILLER = frozenset("get set the for and from with has init new self not all".split())


@dataclass(frozen=True)
class Module:
    path: str
    files: int
    lines: int
    afferent: int  # files outside it that use it
    efferent: int  # files outside it that it uses
    instability: float | None
    cohesion: float | None  # the share of its files' links that stay inside it
    uses: list[str]  # the modules that it leans on most


def homes(files: Mapping[str, File], whole: Container[str] = ()) -> dict[str, str]:
    """The folder of each file's module. The root's is empty. The folders in whole are not split."""
    home = dict.fromkeys(files, "")
    while True:
        sizes = Counter(home.values())
        deeper = {
            path: path[: path.index("/", len(folder)) + 1]
            for path, folder in home.items()
            if sizes[folder] > LARGE_SHARE * len(files) and "/" in path[len(folder) :] and folder not in whole
        }
        subfolders = Counter(home[path] for path in {folder: path for path, folder in deeper.items()}.values())
        deeper = {
            path: it for path, it in deeper.items() if not home[path] or subfolders[home[path]] <= MOST_SUBFOLDERS
        }
        if not deeper:
            return home
        home |= deeper


def modules(index: Index, files: Mapping[str, File], whole: Container[str] = ()) -> list[Module]:
    """Largest first."""
    home = homes(files, whole)
    sizes = Counter(home.values())
    users, used = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    flows, lines = defaultdict[str, Counter[str]](Counter), Counter[str]()
    links = file_links(index)
    for path, folder in home.items():
        lines[folder] += files[path].lines
        for target in sorted(links.get(path, {}).keys() & home.keys()):
            flows[folder][home[target]] += 1
            if home[target] != folder:
                users[home[target]].add(path)
                used[folder].add(target)
    return [
        Module(
            folder or "./",
            sizes[folder],
            lines[folder],
            len(users[folder]),
            len(used[folder]),
            ratio(len(used[folder]), len(users[folder]) + len(used[folder])),
            ratio(flows[folder][folder], flows[folder].total()),
            [other or "./" for other, _ in flows[folder].most_common() if other != folder][:3],
        )
        for folder in sorted(sizes, key=lambda folder: (-lines[folder], folder))
    ]


def entry_reason(symbol: Symbol) -> str:
    """Why a runtime or a framework calls it; empty if nothing says so."""
    if symbol.name in ("main", "Main", "ServeHTTP") and symbol.kind in ("function", "method"):
        return f"named {symbol.name}"
    return next((f"@{each[:60]}" for each in symbol.decorators if _HANDLER.match(each)), "")


def entry_points(index: Index, files: Mapping[str, File], symbols: Sequence[Symbol]) -> list[str]:
    guards = index.grep(r"^if __name__ == .__main__.|^if \(require\.main === module|^#!/")
    scripts = {it.path: f"{it.path}:{it.line} (script)" for it in guards if it.path in files and _is_guard(index, it)}
    wired: dict[int, list[str]] = defaultdict(list)
    for entry in sorted(index.graph.entries(), key=lambda entry: entry.kind != "route"):
        wired[entry.handler].append(entry.label if entry.kind == "route" else f"{entry.kind} {entry.label}".strip())
    by_id = {symbol.id: symbol for symbol in symbols}
    reasons = {symbol: reason for symbol in symbols if symbol.id not in wired and (reason := entry_reason(symbol))}
    reasons |= {
        by_id[handler]: ", ".join(dict.fromkeys(labels)) for handler, labels in wired.items() if handler in by_id
    }
    return [*scripts.values(), *(f"{it.path}:{it.line} {it.qualified} ({reason})" for it, reason in reasons.items())]


def _is_guard(index: Index, match: Match) -> bool:
    """The same words in a string, such as a script that another language embeds, start nothing."""
    if match.text.startswith("#!"):
        return match.line == 1
    parsed = parse(index.files[match.path].language, "\n".join(index.lines(match.path)))
    wanted = "python" if "__name__" in match.text else "typescript"
    return parsed is not None and family_of(parsed.language) == wanted and not prose_at(parsed, match.line, 0)


def vocabulary(symbols: Sequence[Symbol]) -> list[tuple[str, int]]:
    """Each word of the names, with how many different names hold it. Commonest first."""
    counts = Counter(word for name in {symbol.name for symbol in symbols} for word in set(parts(name)))
    words = [(word, count) for word, count in counts.items() if len(word) > 2 and word not in _FILLER]
    return sorted(words, key=lambda item: (-item[1], item[0]))
