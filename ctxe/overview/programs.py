"""The programs that a repository builds, and how they are started."""

import posixpath
import re
from collections.abc import Iterator

from ctxe.indexing.view import Index
from ctxe.overview.items import COMPOSE, Item, first_of_each, in_the_code, is_product, lines_of_files, quoted

_MAIN = (
    r"^func main\(\)|^(?:pub )?(?:async )?fn main\(\)|^(?:suspend )?fun main\(|"
    r"^[\w\s]*\bstatic (?:async )?\S+ [Mm]ain\(|"
    r"^int main\(|^\s*@main\b|\bdef main\(args|^if __name__ == .__main__.|^void main\([^()]*\) *(?:\{|async|=>)|"
    r"^\s*use Application$|\b(?:WebApplication|Host)\.Create\w*Builder\(|= get_[aw]sgi_application\(|"
    r"^\w+ = (?:FastAPI|Flask|Celery)\("
)
_STARTS_NO_PROGRAM = re.compile(
    r"(?:turbo|lerna|nx|npm-run-all|concurrently|run-[ps]|p?npm|yarn|rollup|tsc|tsup|esbuild)\b"
)
_STARTED_BY_NAME = {
    "artisan": "Laravel's commands",
    "public/index.php": "the web application",
    "config.ru": "the web application",
    "manage.py": "Django's commands",
    "__main__.py": "run with `python -m`",
}
_FOLDERS_OF_CODE = ("src", "main", "bin", "cmd", "app", "java", "kotlin", "lib")
_DOCKERFILE = re.compile(r"(?:^|/)(?:[\w-]+\.)?(?:Dockerfile|Containerfile)[\w.-]*$")
# By the kind of file: the line that gives a command, and the one before it that gives its name.
_COMMANDS = (
    (_DOCKERFILE, r"^(?:CMD|ENTRYPOINT) +(.*\w.*)", r"^FROM .* (?:AS|as) (\S+)"),
    (re.compile(r"(?:^|/)supervisor[\w.-]*\.conf$"), r"^command *= *(.+)", r"^\[program:(.+)\]"),
    (re.compile(r"\.service$"), r"^ExecStart=(.+)", "$^"),
    (re.compile(r"(?:^|/)Procfile$"), r"^\w+: +(.+)", r"^(\w+):"),
    (re.compile(r"/(?:s6-rc\.d|services\.d)/(?!init-)[^/]+/run$"), r"^\s*exec +(.+)", "$^"),
)


def programs(index: Index) -> list[Item]:
    declared = [*_of_packages(index), *_of_python(index)]
    modules = {re.sub(r":.*", "", item.detail.strip("`")).replace(".", "/") for item in declared}
    mains = [it for it in _mains(index) if not any(it.path.removesuffix(".py").endswith(name) for name in modules)]
    return [*declared, *mains]


def _mains(index: Index) -> Iterator[Item]:
    named = {
        path: what for path in index.files for end, what in _STARTED_BY_NAME.items() if f"/{path}".endswith(f"/{end}")
    }
    yield from (Item(_name(index, path), what, path, 1) for path, what in named.items() if is_product(index, path))
    first = {match.path: match for match in reversed(in_the_code(index, _MAIN))}
    for path, match in sorted(first.items(), key=lambda it: (it[0].count("/"), it[0])):
        if (
            path not in named
            and not path.endswith(("build.rs", "setup.py"))
            and not _is_a_library(index, match.text, path)
        ):
            yield Item(_name(index, path), quoted(match.text.rstrip("{: "), path), path, match.line)


def _is_a_library(index: Index, line: str, path: str) -> bool:
    """A Python module that others import often ends with a little test of itself."""
    return (
        "__name__" in line
        and bool(index.graph.importers([path]))
        and not path.endswith(("main.py", "cli.py", "app.py"))
    )


def _name(index: Index, path: str) -> str:
    """A file called main says nothing, so its folder stands for it."""
    *folders, file = path.split("/")
    if file.partition(".")[0].strip("_").lower() not in ("main", "program", "index", "application", "app", "config"):
        return file
    return next((it for it in reversed(folders) if it not in (*_FOLDERS_OF_CODE, "public")), index.workspace.root.name)


def _of_packages(index: Index) -> Iterator[Item]:
    """A package with a command of its own, or a script that starts it."""
    for path, lines in lines_of_files(index, re.compile(r"(?:^|/)package\.json$")):
        text = "\n".join(lines)
        name = re.search(r'"name"\s*:\s*"([^"]+)"', text)
        ways = (rf'"{key}"\s*:\s*\{{?\s*(?:"[^"]+"\s*:\s*)?"(.+)"' for key in ("bin", "start", "serve", "dev"))
        way = next(filter(None, (re.search(pattern, text) for pattern in ways)), None)
        if way and not _STARTS_NO_PROGRAM.match(way[1]):
            title = name[1] if name else posixpath.dirname(path) or index.workspace.root.name
            yield Item(title, quoted(way[1], path), path, text.count("\n", 0, way.start()) + 1)


def _of_python(index: Index) -> Iterator[Item]:
    for path, lines in lines_of_files(index, re.compile(r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg))$")):
        is_listing = False
        for number, line in enumerate(lines, 1):
            is_listing = bool(re.search(r"scripts\b", line)) or (is_listing and not re.match(r"\[|\s*\]", line))
            if is_listing and (script := re.search(r"""([\w.-]+) *= *["']?([\w.]+:[\w.]+)""", line)):
                yield Item(script[1], quoted(script[2], path), path, number)


def deployment(index: Index) -> list[Item]:
    """What containers, supervisors and Compose files start."""
    found = (item for name, command, title in _COMMANDS for item in _commands(index, name, command, title))
    return first_of_each([*compose_services(index), *found], lambda it: (it.name, it.detail))


def _commands(index: Index, name: re.Pattern[str], command: str, title: str) -> Iterator[Item]:
    for path, lines in lines_of_files(index, name):
        file, called, found = posixpath.basename(path.removesuffix("/run")), "", {}
        entry_points: dict[str, str] = {}  # an image's CMD gives their arguments
        for number, line in enumerate(lines, 1):
            called = heading[1] if line and (heading := re.match(title, line)) else called
            if given := re.match(command, line):
                words = re.sub(r'[\[\]",\\]', "", given[1])
                found[called] = quoted(f"{entry_points.get(called, '')} {words}", path), number
                if line.startswith("ENTRYPOINT"):
                    entry_points[called] = words
        is_one_image = name is _DOCKERFILE and len(found) == 1  # whose last stage's name says nothing
        yield from (Item(file if is_one_image else key or file, text, path, at) for key, (text, at) in found.items())


def compose_services(index: Index) -> Iterator[Item]:
    for path, lines in lines_of_files(index, COMPOSE):
        service, indent, in_services = "", "", False
        for number, line in enumerate(lines, 1):
            in_services = line.startswith("services:") or (in_services and not re.match(r"\w", line))
            if in_services and (key := re.match(r"( +)([\w.-]+):\s*(.*)", line)):
                indent = indent or key[1]
                if key[1] == indent:
                    service = key[2]
                elif service and key[2] in ("image", "build"):
                    image = re.sub(r"(?<=\w):[^/]*$", "", key[3].strip("\"'"))
                    yield Item(service, quoted(image, path) if key[2] == "image" else "built here", path, number)
                    service = ""
