"""The command that runs a test file, read off the project files around it."""

import posixpath
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ctxe.roots.workspace import quoted

_TEST_FILE = re.compile(
    r"(^test[^/]*|_tests?)\.py$|[._-](test|spec|e2e-spec)\.[cm]?[jt]sx?$|_test\.go$"
    r"|(^Test\w*|Tests?|IT|Spec|TestCase)\.(java|kt|scala|cs)$"
)
_SCRIPT_RUNNERS = {"vitest": "npx vitest run", "jest": "npx jest", "mocha": "npx mocha"}
_PYTEST_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements-dev.txt", "requirements.txt")


@dataclass(frozen=True)
class _Run:
    folder: str  # where to run it
    program: str
    target: str
    pattern: str = "{}"  # how the joined targets follow the program
    separator: str = " "


def is_runnable(path: str) -> bool:
    """Whether a test file holds tests, as opposed to their helpers and fixtures."""
    folders, name = path.split("/")[:-1], posixpath.basename(path)
    in_script_suite = folders[-1:] in (["test"], ["__tests__"]) and bool(re.search(r"\.[cm]?[jt]sx?$", name))
    return bool(_TEST_FILE.search(name)) or in_script_suite or name.endswith(".rs")


def commands_for(root: Path, paths: Iterable[str]) -> list[str]:
    """Commands, to be run in root, for the test files whose runner is recognised."""
    grouped: dict[tuple[str, str, str, str], dict[str, None]] = {}
    for path in paths:
        if (find := _FINDERS.get(posixpath.splitext(path)[1])) and (run := find(root, path)):
            grouped.setdefault((run.folder, run.program, run.pattern, run.separator), {})[run.target] = None
    commands = []
    for (folder, program, pattern, separator), targets in grouped.items():
        words = (quoted(f"./{target}" if target.startswith("-") else target) for target in targets if target)
        command = f"{program} {pattern.format(separator.join(words))}".strip()
        commands.append(f"(cd {quoted(folder)} && {command})" if folder else command)
    return commands


def _python(root: Path, path: str) -> _Run:
    uses_pytest = "pytest" in _text(root, path) or any(
        (root / folder / "conftest.py").is_file()
        or (root / folder / "pytest.ini").is_file()
        or any("pytest" in _text(root, folder, name) for name in _PYTEST_SETTINGS)
        for folder in _folders(path)
    )
    if not uses_pytest:
        for folder in _folders(path):
            if "django" in _text(root, folder, "runtests.py"):
                return _Run("", f"python {quoted(posixpath.join(folder, 'runtests.py'))}", _module(path, folder))
            if (root / folder / "manage.py").is_file():
                return _Run(folder, "python manage.py test", _module(path, folder))
        if "TestCase" in _text(root, path):
            return _Run("", "python -m unittest", path)
    return _Run("", "pytest", path)


def _script(root: Path, path: str) -> _Run | None:
    for folder in _folders(path):
        manifest = _text(root, folder, "package.json")
        script = re.search(r'"test"\s*:\s*"(?:[^"\\]|\\.)*"', manifest)
        signs = (
            script[0] if script else "",
            " ".join(file.name for pattern in ("*.config.*", ".mocharc*") for file in (root / folder).glob(pattern)),
            " ".join(re.findall(r'"(\w+)"\s*:', manifest)),
        )
        for sign in signs:
            if runner := next((command for name, command in _SCRIPT_RUNNERS.items() if name in sign), None):
                return _Run(folder, runner, posixpath.relpath(path, folder or "."))
    return _Run("", "node --test", path) if "node:test" in _text(root, path) else None


def _go(root: Path, path: str) -> _Run:
    module = _nearest(root, path, "go.mod") or ""
    package = posixpath.relpath(posixpath.dirname(path) or ".", module or ".")
    return _Run(module, "go test", package if package == "." else f"./{package}")


def _rust(root: Path, path: str) -> _Run | None:
    if (crate := _nearest(root, path, "Cargo.toml")) is None:
        return None
    if integration := re.fullmatch(r"tests/([^/]+?)(?:/main)?\.rs", posixpath.relpath(path, crate or ".")):
        return _Run(crate, "cargo test", integration[1], "--test {}", " --test ")
    return _Run(crate, "cargo test", "")


def _jvm(root: Path, path: str) -> _Run | None:
    name = Path(path).stem
    for folder in _folders(path):
        if (root / folder / "pom.xml").is_file():
            return _Run(folder, "mvn test", name, "-Dtest={}", ",")
        if any((root / folder).glob("build.gradle*")):
            top = _nearest(root, path, "settings.gradle", "settings.gradle.kts", "gradlew")
            top = folder if top is None else top
            wrapper = "gradlew.bat" if sys.platform == "win32" else "./gradlew"
            project = "".join(f":{part}" for part in folder.removeprefix(top).split("/") if part)
            program = f"{wrapper if (root / top / wrapper).is_file() else 'gradle'} {quoted(f'{project}:test')}"
            return _Run(top, program, name, "--tests {}", " --tests ")
    return None


_FINDERS: dict[str, Callable[[Path, str], _Run | None]] = {
    ".py": _python,
    ".go": _go,
    ".rs": _rust,
    **dict.fromkeys((".java", ".kt", ".scala"), _jvm),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"), _script),
}


def _folders(path: str) -> Iterator[str]:
    """From the file's own folder up to the root, which is empty."""
    while path:
        yield (path := posixpath.dirname(path))


def _nearest(root: Path, path: str, *names: str) -> str | None:
    return next((folder for folder in _folders(path) if any((root / folder / name).is_file() for name in names)), None)


def _module(path: str, folder: str) -> str:
    return posixpath.relpath(path, folder or ".").removesuffix(".py").replace("/", ".")


def _text(root: Path, *parts: str) -> str:
    if not (path := root.joinpath(*parts)).is_file() or path.is_symlink():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(200_000)
