"""Repositories of many packages that each declare a `Scanner`, as one with many plug-ins has.

`python tests/namesakes.py N [LANGUAGE...]` prints the CPU time of binding N packages, and four times as many.
"""

# By language: the files that all packages share, and those of the package with the number NUM.
SHAPES = {
    "go": (
        {"go.mod": "module example.com/m\n", "api/api.go": "package api\ntype Detector interface { Scan() int }\n"},
        {
            "pNUM/a.go": "package pNUM\ntype Scanner struct{}\nfunc (s Scanner) Scan() int { return s.step() }\n",
            "pNUM/b.go": "package pNUM\nfunc (s *Scanner) step() int { return 1 }\nfunc Run() { Scanner{}.Scan() }\n",
        },
    ),
    "rust": (
        {"api/Cargo.toml": '[package]\nname = "api"\n', "api/src/lib.rs": "pub trait Detector { fn scan(&self); }\n"},
        {
            "pNUM/Cargo.toml": '[package]\nname = "pNUM"\n',
            "pNUM/src/lib.rs": "mod b;\npub struct Scanner;\n"
            "impl api::Detector for Scanner { fn scan(&self) { self.step(); } }\n",
            "pNUM/src/b.rs": "use crate::Scanner;\nimpl Scanner { pub fn step(&self) {} }\n"
            "fn run(s: Scanner) { s.scan(); }\n",
        },
    ),
    "rust modules": (
        {"src/lib.rs": "pub trait Detector { fn scan(&self); }\n"},
        {
            "src/pNUM.rs": "pub struct Scanner;\nimpl crate::Detector for Scanner { fn scan(&self) { self.step(); } }\n"
            "impl Scanner { pub fn step(&self) {} }\nfn run(s: Scanner) { s.scan(); }\n",
        },
    ),
    "cpp": (
        {"api.h": "struct Detector { virtual int scan(); };\n"},
        {
            "pNUM/a.h": '#include "../api.h"\n'
            "namespace pNUM { struct Scanner : Detector { int scan(); int step(); }; }\n",
            "pNUM/a.cc": '#include "a.h"\nnamespace pNUM {\nint Scanner::step() { return 1; }\n'
            "int Scanner::scan() { return step(); }\nvoid run(Scanner s) { s.scan(); }\n}\n",
        },
    ),
    "c": (
        {},
        {
            "pNUM/a.h": "struct scanner { int size; };\nint step(struct scanner *s);\n",
            "pNUM/a.c": '#include "a.h"\nint step(struct scanner *s) { return s->size; }\n',
            "pNUM/b.c": '#include "a.h"\nstatic int scan(struct scanner *s) { return step(s); }\n',
        },
    ),
    "python": (
        {"api.py": "from typing import Protocol\nclass Detector(Protocol):\n    def scan(self): ...\n"},
        {
            "pNUM/__init__.py": "class Scanner:\n    def step(self): ...\n    def scan(self):\n        self.step()\n",
            "pNUM/b.py": "from pNUM import Scanner\ndef run():\n    Scanner().scan()\n",
        },
    ),
    "typescript": (
        {"api.ts": "export interface Detector { scan(): void }\n"},
        {
            "pNUM/a.ts": "import { Detector } from '../api';\n"
            "export class Scanner implements Detector { step() {} scan() { this.step(); } }\n",
            "pNUM/b.ts": "import { Scanner } from './a';\nfunction run() { new Scanner().scan(); }\n",
        },
    ),
    "java": (
        {"api/Detector.java": "package api;\npublic interface Detector { void scan(); }\n"},
        {
            "pNUM/Scanner.java": "package pNUM;\n"
            "class Scanner implements api.Detector { void step() {} public void scan() { step(); } }\n",
            "pNUM/Run.java": "package pNUM;\nclass Run { void run() { new Scanner().scan(); } }\n",
        },
    ),
    "kotlin": (
        {"api/Detector.kt": "package api\ninterface Detector {\n  fun scan()\n}\n"},
        {
            "pNUM/a.kt": "package pNUM\nclass Scanner : api.Detector {\n  override fun scan() { step() }\n}\n",
            "pNUM/b.kt": "package pNUM\nfun Scanner.step() {}\nfun run() { Scanner().scan() }\n",
        },
    ),
    "csharp": (
        {"Api.cs": "namespace Api { public interface IDetector { void Scan(); } }\n"},
        {
            "pNUM/A.cs": "namespace PNUM {\n"
            "partial class Scanner : Api.IDetector { public void Scan() { this.Step(); } } }\n",
            "pNUM/B.cs": "namespace PNUM { static class B { public static void Step(this Scanner s) {} } }\n",
        },
    ),
    "dart": (
        {"api.dart": "abstract class Detector { void scan(); }\n"},
        {
            "pNUM/a.dart": "import '../api.dart';\nimport 'b.dart';\n"
            "class Scanner implements Detector { void scan() { this.step(); } }\n",
            "pNUM/b.dart": "import 'a.dart';\nextension Steps on Scanner { void step() {} }\n",
        },
    ),
    "php": (
        {"Detector.php": "<?php\nnamespace Api;\ninterface Detector { function scan(); }\n"},
        {
            "pNUM/Scanner.php": "<?php\nnamespace PNUM;\nclass Scanner implements \\Api\\Detector {\n"
            "function step() {}\nfunction scan() { $this->step(); }\n}\n",
            "pNUM/run.php": "<?php\nnamespace PNUM;\nfunction run() { (new Scanner())->scan(); }\n",
        },
    ),
    "ruby": (
        {"detector.rb": "class Detector\n  def scan; end\nend\n"},
        {
            "pNUM/scanner.rb": "module PNUM\n  class Scanner < Detector\n"
            "    def scan\n      step()\n    end\n  end\nend\n",
            "pNUM/b.rb": "module PNUM\n  class Scanner\n    def step; end\n  end\n  def Scanner.make; end\n"
            "  Scanner.make\nend\n",
        },
    ),
    "swift": (
        {"Detector.swift": "protocol Detector { func scan() }\n"},
        {
            "pNUM/a.swift": "class Scanner: Detector { func scan() { self.step() } }\n"
            "extension Scanner { func step() {} }\n",
        },
    ),
    "lua": ({}, {"pNUM/a.lua": "local M = {}\nfunction M.step() end\nfunction M.scan() M.step() end\nreturn M\n"}),
    "scala": ({}, {"pNUM/a.scala": "package pNUM\nclass Scanner {\n  def step() = 1\n  def scan() = step()\n}\n"}),
    "elixir": ({}, {"pNUM/a.ex": "defmodule PNUM.Scanner do\n  def step(), do: 1\n  def scan(), do: step()\nend\n"}),
}


def files_of(language, count):
    shared, own = SHAPES[language]
    numbered = {
        path.replace("NUM", str(n)): text.replace("NUM", str(n)) for n in range(count) for path, text in own.items()
    }
    return shared | numbered


def _binding_seconds(language, count):
    import tempfile
    import time
    from pathlib import Path
    from unittest.mock import patch

    from ctxe.config import load_settings
    from ctxe.graph import update
    from ctxe.indexing.update import update_index
    from ctxe.roots.workspace import Workspace

    rebind, spent = update.rebind, []

    def timed(*arguments):
        start = time.thread_time()
        bindings = rebind(*arguments)
        spent.append(time.thread_time() - start)
        return bindings

    with tempfile.TemporaryDirectory() as folder, patch.object(update, "rebind", timed):
        root = Path(folder).resolve()
        for path, text in files_of(language, count).items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        update_index(Workspace(root), load_settings(root))
    return sum(spent)


if __name__ == "__main__":
    import sys

    for name in sys.argv[2:] or SHAPES:
        few, many = (_binding_seconds(name, int(sys.argv[1]) * times) for times in (1, 4))
        print(f"{name:<14}{few:7.2f} s {many:7.2f} s  x{many / few:.1f}", flush=True)
