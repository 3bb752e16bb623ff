"""Whether ctxe installs with no compiler, on each platform and Python: `make wheels`. It needs uv and the network.

An installer takes the newest release that fits, and compiles it if it has no wheel, even where an older one has. So
each case is first resolved as an installer would, and then each release that was chosen must have a wheel.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
# uv's name for each platform, and the version of macOS.
PLATFORMS = {
    "Linux x86-64": ("x86_64-manylinux_2_28", ""),
    "Linux arm64": ("aarch64-manylinux_2_28", ""),
    "macOS 14 arm64": ("aarch64-apple-darwin", "14.0"),
    "macOS 14 Intel": ("x86_64-apple-darwin", "14.0"),
    "macOS 15 arm64": ("aarch64-apple-darwin", "15.0"),
    "macOS 15 Intel": ("x86_64-apple-darwin", "15.0"),
    "Windows x86-64": ("x86_64-pc-windows-msvc", ""),
}
# google-re2 has no such wheel. docs/install.md says so.
UNSUPPORTED = {("macOS 14 arm64", "3.15"), ("macOS 14 Intel", "3.15")}


def resolve(platform: str, python: str, *arguments: str, given: str = "") -> str:
    target, macos = PLATFORMS[platform]
    command = [sys.executable, "-m", "uv", "pip", "compile", *arguments, "--quiet", "--no-header", "--no-annotate"]
    command += ["--python-platform", target, "--python-version", python]
    env = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    return subprocess.run(command, env=env, input=given, capture_output=True, text=True, check=True).stdout


def check(case: tuple[str, str]) -> str:
    try:
        pins = resolve(*case, str(PROJECT), "--extra", "code", "--extra", "onnx")
        resolve(*case, "-", "--no-deps", "--only-binary", ":all:", "--offline", given=pins)
    except subprocess.CalledProcessError as error:
        problem = " ".join(error.stderr.partition("hint:")[0].split())
        return f"{'unsupported' if case in UNSUPPORTED else 'FAILS'}: {problem}"
    return f"ok: {len(pins.split())} wheels" + ("" if "onnxruntime==" in pins else ", without onnxruntime")


def main() -> int:
    cases, failures = list(product(PLATFORMS, PYTHONS)), 0
    with ThreadPoolExecutor(4) as threads:
        for (platform, python), verdict in zip(cases, threads.map(check, cases), strict=True):
            failures += verdict.startswith("FAILS")
            print(f"{platform:15} {python}  {verdict}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
