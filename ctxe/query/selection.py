"""Which files a view covers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ctxe.indexing.patterns import matcher
from ctxe.indexing.view import Index
from ctxe.query.files import without_braces
from ctxe.store.rows import File
from ctxe.system.errors import InvalidParams
from ctxe.system.hints import hint

T = TypeVar("T")


@dataclass(frozen=True)
class Selection:
    files: dict[str, File]  # in path order
    left_out: dict[str, str]  # for each other attribute, how many files it has and where most of them are


def analysed(index: Index, attributes: Sequence[str] = (), path: str = "") -> Selection:
    """The files below path with these attributes, or "all". With none, those that activate analysis."""
    names = index.attributes.names
    if unknown := set(attributes) - {*names, "all"}:
        raise InvalidParams(f"There is no file attribute {min(unknown)!r}. Use all, {', '.join(names)}.")
    wanted = attributes or [name for name in names if index.attributes.activates(name, "analysis")]
    files, others = {}, defaultdict[str, Counter[str]](Counter)
    for name, file in sorted(index.files_under(path).items()):
        if file.attribute in wanted or "all" in wanted or name == path:
            files[name] = file
        else:
            others[file.attribute][name.partition("/")[0] + "/" if "/" in name else "./"] += 1
    left_out = {
        name: f"{places.total()} ({' '.join(place for place, _ in places.most_common(3))})"
        for name, places in sorted(others.items())
    }
    return Selection(files, left_out)


def glob_filter(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A path passes if it matches some plain glob, when there is one, and no glob that starts with `!`."""
    patterns = [plain for pattern in patterns for plain in without_braces(pattern)]
    plain = [pattern for pattern in patterns if not pattern.startswith("!")]
    wanted, unwanted = matcher(plain), matcher(pattern[1:] for pattern in patterns if pattern.startswith("!"))
    return lambda path: bool(not plain or wanted(path)) and not unwanted(path)


def filtered(index: Index, patterns: Sequence[str], languages: Sequence[str] = ()) -> dict[str, File]:
    """The searchable files that pass these globs, in these languages."""
    present = {file.language for file in index.files.values()}
    wanted = {name.lower() for name in languages}
    wanted |= {"tsx"} if "typescript" in wanted else set()
    if wanted and not wanted & present:
        raise InvalidParams(f"No file is in {', '.join(languages)}. The languages are: {', '.join(sorted(present))}.")
    searchable = {
        path: file
        for path, file in index.files.items()
        if (not wanted or file.language in wanted) and index.attributes.activates(file.attribute, "search")
    }
    return passing(searchable, patterns) if patterns else searchable


def passing(files: Mapping[str, T], patterns: Sequence[str]) -> dict[str, T]:
    """The files that pass these globs. Globs that leave no file are a mistake, not an empty result."""
    passes = glob_filter(patterns)
    if not (kept := {path: file for path, file in files.items() if passes(path)}):
        raise InvalidParams(
            f"No indexed file passes {', '.join(patterns)}. Globs start at the root; try {hint('find_files')}."
        )
    return kept
