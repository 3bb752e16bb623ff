"""What someone who works on the code needs: its settings, and how its tests are run."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from ctxe.analysis.runners import commands_for, is_runnable
from ctxe.indexing.view import Index
from ctxe.overview.items import Item, first_of_each, in_the_code, is_product, quoted
from ctxe.syntax import resources

NAMED = 4  # settings of one file
SHORTEST = 5  # lines of a file of settings
_READS = (
    r"(?:\b(?:[gG]etenv|env|GetEnvironmentVariable|LookupEnv|env::var|environ\.get|\w+_from_env|ENV\.fetch|get_env)\(|"
    r"""(?:environ|ENV)\[)["']([A-Z][A-Z0-9_]+)["']|process\.env\.([A-Z][A-Z0-9_]+)"""
)
_IS_NAMED_FOR_SETTINGS = re.compile(
    r"(?i)(?:^|/)(?:settings|config|configuration|\w+Properties)\.(?:py|ts|js|go|rs|kt|java|rb|exs)$"
)
_TEST_TARGET = r"""^(?:test|tests|check)[\w-]*:|^\s*"test(?::unit|:e2e)?": *"|^\[tox\]"""
_RUNS_TESTS = (
    r"^\s*(?:- )?(?:run: +)?(?:[\w./-]+ ){0,4}?(?:pytest|tox|(?:go|cargo|dotnet|mix|swift|make) test|cargo nextest|"
    r"\S*(?:phpunit|rspec)|\S*gradlew .*\b(?:test|build|check)|mvn .*\b(?:test|verify)|(?:p?npm|yarn)(?: run)? test|"
    r"\S*manage\.py test)\b"
)


def settings(index: Index) -> list[Item]:
    """The files that read most variables, those that hold settings, and those that are named for them."""
    read: dict[str, dict[str, int]] = {}
    for match in in_the_code(index, _READS):
        for groups in re.findall(_READS, match.text):
            read.setdefault(match.path, {}).setdefault("".join(groups), match.line)
    found = {}
    for path, names in sorted(read.items(), key=lambda it: -len(it[1])):
        listed = ", ".join(f"`{name}`" for name in list(names)[:NAMED]) + (
            f" and {len(names) - NAMED} more" * (len(names) > NAMED)
        )
        found[path] = Item(posixpath.basename(path), f"reads {listed}", path, min(names.values()))
    for path in sorted(index.files, key=lambda path: -index.files[path].lines):
        is_a_list = resources.channel_of(path) == "setting" or posixpath.basename(path).startswith(".env")
        is_long = index.files[path].lines >= SHORTEST
        if (is_a_list or _IS_NAMED_FOR_SETTINGS.search(path)) and is_long and is_product(index, path):
            found.setdefault(path, Item(posixpath.basename(path), f"{index.files[path].lines} lines", path, 1))
    main = [
        it
        for it in found.values()
        if not 0 < len(read.get(it.path, ())) < NAMED or _IS_NAMED_FOR_SETTINGS.search(it.path)
    ]
    return main or list(found.values())


def tests(index: Index) -> list[Item]:
    found = [*_declared(index), *_in_workflows(index)]
    return first_of_each(found or _by_their_files(index), lambda it: it.name)


def _declared(index: Index) -> Iterator[Item]:
    tools = {
        "makefile": "make",
        "justfile": "just",
        "package.json": "npm run",
        "composer.json": "composer",
        "tox.ini": "tox",
    }
    for match in sorted(index.grep(_TEST_TARGET), key=lambda it: it.path.count("/")):
        folder, name = posixpath.split(match.path)
        if (
            (tool := tools.get(name.lower()))
            and is_product(index, match.path)
            and "no test specified" not in match.text
        ):
            target = "" if tool == "tox" else re.findall(r"\w[\w:-]*\w", match.text.partition(": ")[0].rstrip(":"))[0]
            yield Item(
                quoted(f"{tool} {target}", match.path), f"in {folder}/" if folder else "", match.path, match.line
            )


def _in_workflows(index: Index) -> Iterator[Item]:
    for match in index.grep(_RUNS_TESTS):
        if re.match(r"\.github/workflows/|\.gitlab-ci|\.circleci/|\.forgejo/|\.woodpecker", match.path):
            command = re.sub(r"^\s*(?:- )?(?:run: +)?", "", match.text).rstrip(" \\")
            if not re.search(r"\binstall\b|^(?:echo|name:)", command):
                yield Item(quoted(command, match.path), "as CI does", match.path, match.line)


def _by_their_files(index: Index) -> Iterator[Item]:
    """Where nothing says how, the command for one test of the commonest kind."""
    paths = sorted(path for path, file in index.files.items() if file.attribute == "test" and is_runnable(path))
    for suffix, _ in Counter(posixpath.splitext(path)[1] for path in paths).most_common(2):
        path = next(path for path in paths if path.endswith(suffix))
        yield from (
            Item(quoted(it, path), "for one file", path, 1) for it in commands_for(index.workspace.root, [path])
        )
