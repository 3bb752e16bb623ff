"""The change from the merge base with some revision to the working tree."""

from dataclasses import dataclass

from ctxe.analysis.changes import Change, Version, plain_lines, uncommitted
from ctxe.indexing.view import Index
from ctxe.origins.hunks import Text, hunks_of
from ctxe.origins.patches import Patch
from ctxe.roots.git import merge_base

NAMED = 8  # definitions, in one file's summary
MOST_PAIRS = 10_000  # of a deleted and a new file, to compare for a rename with edits


@dataclass(frozen=True)
class Branch:
    base: str  # the commit
    changes: list[Change]  # shipping code first. A renamed file is one change, whose old version has the old path.
    by_path: list[Change]  # here it is a deletion and an addition, as it is to the code that imports it
    unread: int  # changed files that are not indexed, or whose old text git does not have


def branch_from(index: Index, base: str, folder: str = "") -> Branch:
    commit = merge_base(index.workspace.root, base)
    found = uncommitted(index, commit, [folder] if folder else [])
    changes = sorted(_with_renames(found.files), key=lambda it: index.attributes.classify(it.path) != "production")
    return Branch(commit, changes, found.files, len(found.unread))


def _with_renames(changes: list[Change]) -> list[Change]:
    gone = {it.path: it.before for it in changes if it.before and not it.after}
    new = {it.path: it.after for it in changes if it.after and not it.before}
    sources = _sources(
        *({path: tuple(plain_lines(it.text)) for path, it in versions.items()} for versions in (gone, new))
    )
    moved = set(sources.values())
    return [
        Change(it.path, gone[sources[it.path]], it.after) if it.path in sources else it
        for it in changes
        if it.path not in moved
    ]


def _sources(gone: dict[str, tuple[str, ...]], new: dict[str, tuple[str, ...]]) -> dict[str, str]:
    """The deleted file that each new one was: one with the same text, or else with over half of its lines."""
    by_text: dict[tuple[str, ...], list[str]] = {}
    for path, lines in gone.items():
        by_text.setdefault(lines, []).append(path)
    sources = {}
    for path, lines in new.items():
        if twins := by_text.get(lines):
            name = path.rpartition("/")[2]
            sources[path] = next((it for it in twins if f"/{it}".endswith(f"/{name}")), twins[0])
            twins.remove(sources[path])
    left = {path: set(lines) for lines, paths in by_text.items() for path in paths}
    rest = {path: set(lines) for path, lines in new.items() if path not in sources}
    for path, own in rest.items() if len(left) * len(rest) <= MOST_PAIRS else ():
        shares = ((len(own & old) / max(len(own), len(old), 1), name) for name, old in left.items())
        if (best := max(shares, default=(0, "")))[0] > 0.5:
            sources[path] = best[1]
            del left[best[1]]
    return sources


def patch_of(change: Change) -> Patch:
    """From the texts, since git would run the repository's filters to read the working tree."""
    versions = (it or Version("", "") for it in (change.before, change.after))
    old, new = (Text.of(it.path, "\n".join(plain_lines(it.text))) for it in versions)
    return Patch(old.path, new.path, hunks_of(old, new))


def summary_of(change: Change) -> str:
    """What happened to a file, by definition."""
    if not change.after:
        return "deleted"
    had = change.before.definitions if change.before else {}
    groups = {
        "changed": sorted(change.touched & had.keys()),
        "added": sorted(change.touched - had.keys()),
        "removed": [definition.qualified for definition in change.removed],
    }
    parts = [] if change.before else ["new file"]
    if change.before and change.before.path != change.path:
        parts.append(f"renamed from {change.before.path}")
    for verb, names in groups.items():
        if names:
            more = f" and {len(names) - NAMED} more" if len(names) > NAMED else ""
            parts.append(f"{verb} {', '.join(names[:NAMED])}{more}")
    return "; ".join(parts) or "changed outside any definition"
