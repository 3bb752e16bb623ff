"""Finding indexed files by what someone remembers of their paths."""

import re
from collections import Counter

from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.patterns import matcher
from ctxe.indexing.view import Index
from ctxe.roots.workspace import is_under
from ctxe.store.rows import File
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import one_line

_MAX_ALTERNATIVES = 256
_NEAR = 70  # of 100
_LISTED = 80


def matching_files(index: Index, query: str, folder: str) -> tuple[list[File], bool]:
    """The files below folder that match, best first, and whether they match only approximately."""
    return _matching(sorted(index.files_under(folder).values(), key=lambda file: file.path), query, folder)


def matching_skipped(index: Index, query: str, folder: str) -> list[str]:
    """The same among the files that the index skipped for their size or secrecy, but with no approximate match."""
    paths = [each.path for each in index.left_out if is_under(each.path, folder) and each.path not in index.files]
    files, approximate = _matching([File(0, path, "", "", 0, 0, 0) for path in paths], query, folder)
    return [] if approximate else [file.path for file in files]


def _matching(files: list[File], query: str, folder: str) -> tuple[list[File], bool]:
    query = query.strip().replace("\\", "/").removeprefix("./")
    # Brackets are a glob only when they are not a name, as they are in app/[id]/page.tsx.
    if re.search(r"[*?]|\{.*,.*\}", query) or ("[" in query and not any(query in file.path for file in files)):
        matches = matcher(without_braces(query), inherit=query.endswith("/"))
        prefix = f"{folder}/"
        return [file for file in files if matches(file.path) or matches(file.path.removeprefix(prefix))], False

    words = re.findall(r"[^\W_]+", query.lower()) or [query]
    joined = "".join(words)

    def closeness(file: File) -> tuple[int, bool, int]:
        path = file.path.lower()
        name = path.rpartition("/")[2]
        tiers = (
            f"/{path}".endswith(f"/{query.lower()}"),
            _letters(name.partition(".")[0]) == joined,
            joined in _letters(name),
            words[-1] in name,
            True,
        )
        return tiers.index(True), file.attribute != PRODUCTION, len(path)

    if held := [
        file for file in files if all(word in file.path.lower() for word in words) or joined in _letters(file.path)
    ]:
        return sorted(held, key=closeness), False
    return _nearest(files, query), True


def file_named(index: Index, given: str) -> list[str]:
    """The indexed file that a path names; failing that, those whose paths end with it."""
    if (path := index.workspace.relative(given)) in index.files:
        return [path]
    tail = path.removeprefix(f"{index.workspace.scope}/") if is_under(path, index.workspace.scope) else path
    return sorted(path for path in index.files if path.endswith(f"/{tail}"))


def folder_entries(index: Index, folder: str) -> tuple[list[tuple[str, int]], list[str]]:
    """A folder's subfolders with their numbers of files, largest first, and the names of its own files."""
    below = sorted(path.removeprefix(folder).lstrip("/") for path in index.files_under(folder))
    subfolders = Counter(path.partition("/")[0] for path in below if "/" in path)
    return subfolders.most_common(), [path for path in below if "/" not in path]


def folder_listing(index: Index, folder: str) -> str:
    """A folder's entries as one line for a model."""
    subfolders, files = folder_entries(index, folder)
    entries = [*(f"{name}/ {count}" for name, count in subfolders), *files]
    more = f" and {len(entries) - _LISTED} more" if len(entries) > _LISTED else ""
    return one_line(f"Folder {folder or '.'}: {', '.join(entries[:_LISTED])}{more}", 4000)


def _nearest(files: list[File], query: str) -> list[File]:
    from rapidfuzz import fuzz
    from rapidfuzz.distance import LCSseq

    wanted, depth = _letters(query), query.count("/") + 1
    scored = []
    for file in files:
        tail = "/".join(file.path.split("/")[-depth:])
        name = _letters(tail if "." in query else tail.rpartition(".")[0] or tail)
        abbreviates = len(wanted) > 2 and name[:1] == wanted[0] and LCSseq.similarity(wanted, name) == len(wanted)
        if (score := fuzz.ratio(wanted, name)) >= _NEAR or abbreviates:
            scored.append((-score, file.attribute != PRODUCTION, len(file.path), file))
    return [row[-1] for row in sorted(scored, key=lambda row: row[:-1])]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def without_braces(glob: str) -> list[str]:
    """`*.{ts,tsx}` as `*.ts` and `*.tsx`."""
    done, waiting = [], [glob]
    while waiting:
        if braces := re.search(r"\{([^{}]*,[^{}]*)\}", pattern := waiting.pop()):
            waiting += [pattern[: braces.start()] + option + pattern[braces.end() :] for option in braces[1].split(",")]
        else:
            done.append(pattern)
        if len(done) + len(waiting) > _MAX_ALTERNATIVES:
            raise InvalidParams(f"The glob's braces give over {_MAX_ALTERNATIVES} patterns. Use `*` for some of them.")
    return done
