"""The stores and the outside services that a product uses, by what it imports, depends on and starts beside itself."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from ctxe.indexing.view import Index
from ctxe.overview.items import Item, first_of_each, in_the_code, is_product, lines_of_files
from ctxe.overview.programs import compose_services

# A driver is often loaded by its name alone, so it is never imported.
_MANIFESTS = re.compile(
    r"(?:^|/)(?:Cargo\.toml|composer\.json|Gemfile|mix\.exs|pom\.xml|[\w.]+\.csproj|build\.gradle(?:\.kts)?)$"
)
_FOR_DEVELOPERS = re.compile(r'(?i)^\[.*dev-dependencies|"require-dev"|^group :(?:dev|test)')
_DEPENDENCY = re.compile(
    r"""^([\w-]+) *=|^\s*"([\w/-]+)": *"[\^~0-9]|^\s*gem ["']([\w-]+)|\{:(\w+),|<artifactId>(.+)</|"""
    r"""Include="([\w.]+)"|^\s*(?:implementation|api|runtimeOnly)\W+[\w.-]+:([\w.-]+)"""
)
_DRIVER = r"""["'](django\.db\.backends\.\w+)["']|["']driver["'] *=> *["'](\w+)["']|\bsqlx::(\w+)::|["'](redis)s?://"""


@cache
def _known() -> list[tuple[str, str, re.Pattern[str]]]:
    lines = (files("ctxe.overview") / "services.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(" | ") for line in lines if not line.startswith("#"))
    return [(kind, name, re.compile(pattern, re.IGNORECASE)) for kind, name, pattern in rows]


def stores_and_services(index: Index) -> tuple[list[Item], list[Item]]:
    found: dict[str, dict[str, Item]] = {"store": {}, "service": {}}
    for sign in first_of_each(_signs(index), lambda it: it.name):
        for kind, name, pattern in _known():
            if pattern.fullmatch(sign.name[:200]):
                found[kind].setdefault(name, Item(name, f"`{sign.name}`", sign.path, sign.line))
    return list(found["store"].values()), list(found["service"].values())


def _signs(index: Index) -> Iterator[Item]:
    """The surest first. A module of the repository's own may be called anything."""
    imports = index.graph.imports()
    own = {it.module for it in imports if it.target}
    for it in imports:
        if (
            it.module not in own
            and is_product(index, it.path)
            and not it.module.startswith((".", "@/", "~", "crate::"))
        ):
            yield Item(it.module.partition(" as ")[0].replace("::", ".").replace("\\", "/"), "", it.path, it.line)
    for match in in_the_code(index, _DRIVER):
        yield from (Item("".join(groups), "", match.path, match.line) for groups in re.findall(_DRIVER, match.text))
    for path, lines in lines_of_files(index, _MANIFESTS):
        for number, line in enumerate(lines, 1):
            if _FOR_DEVELOPERS.search(line):
                break
            yield from (Item("".join(groups), "", path, number) for groups in _DEPENDENCY.findall(line))
    yield from (Item(it.detail.strip("`"), "", it.path, it.line) for it in compose_services(index))
