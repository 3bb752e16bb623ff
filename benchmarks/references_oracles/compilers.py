"""A folder's symbols and their uses, from the compiler of Java, C#, Kotlin, Elixir, Swift or Scala.

Each program prints a line for each declaration and each use: its kind or "use", the symbol's number, its name, the file
and the line, with tabs between. "unresolved" stands in place of "use" where the compiler does not look.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def _roslyn(root: Path, tools: Path, build: Path) -> list:
    home = tools / "dotnet-sdk/lib/dotnet"
    [compiler] = home.glob("sdk/*/Roslyn/bincore")
    platform = sorted(home.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll"))
    libraries = [shutil.copy(each, build) for each in compiler.glob("Microsoft.CodeAnalysis*.dll")]
    shutil.copy(compiler / "csc.runtimeconfig.json", build / "Roslyn.runtimeconfig.json")
    references = [f"-r:{each}" for each in (*platform, *libraries)]
    command = [home / "dotnet", compiler / "csc.dll", "-nologo", f"-out:{build}/Roslyn.dll", *references]
    subprocess.run([*command, HERE / "Roslyn.cs"], check=True)
    return [home / "dotnet", build / "Roslyn.dll", root, *platform]


def _command(language: str, root: Path, tools: Path, build: Path) -> list:
    if language == "csharp":
        return _roslyn(root, tools, build)
    if language == "java":
        return ["java", HERE / "Javac.java", root]
    if language == "elixir":
        path = f"PATH={tools}/elixir/bin:{os.environ['PATH']}"
        return ["env", path, "elixir", HERE / "tracer.exs", root]
    if language == "swift":
        return [sys.executable, HERE / "swiftc.py", root]
    if language == "scala":
        return [sys.executable, HERE / "scalac.py", root, tools / "scala3/libexec/scala3/lib/*"]
    library = tools / "kotlin/libexec/kotlin/lib"
    return ["java", "-cp", library / "kotlin-compiler.jar", HERE / "Kotlinc.java", root, library]


def answer(language: str, root: Path, tools: Path) -> str:
    with tempfile.TemporaryDirectory() as build:
        printed = subprocess.check_output(_command(language, root, tools, Path(build)), text=True)
    symbols: dict[str, dict] = {}
    files = set()
    for line in printed.splitlines():
        kind, number, name, file, row = line.split("\t")
        place = [Path(file).relative_to(root).as_posix(), int(row)]
        files.add(place[0])
        symbol = symbols.setdefault(number, {"name": name, "declared": [], "uses": [], "unresolved": []})
        symbol[{"use": "uses", "unresolved": kind}.get(kind, "declared")].append(place)
        if kind not in ("use", "unresolved"):
            symbol["kind"] = kind
    return json.dumps({"files": sorted(files), "symbols": [each for each in symbols.values() if each["declared"]]})
