"""A graph over files that are only in memory, kept current through the calls that the indexer makes."""

import re
import tomllib
from itertools import count
from pathlib import Path

import duckdb

from ctxe.graph import update
from ctxe.graph.view import Graph
from ctxe.languages import language_of
from ctxe.languages.parts import parse, rules_for, schema_definitions
from ctxe.languages.payload import file_payload
from ctxe.store.rows import File
from ctxe.syntax.finding import definitions

LANGUAGES = Path(__file__).parent / "languages"  # a folder each, and one for the cases that span several


def _split(marker, text):
    pieces = re.split(rf"^{marker} (.+)\n", text, flags=re.MULTILINE)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def _cases(kind):
    """In its files, "=== rule" starts a case and "--- path" a file of that case."""
    return {
        f"{file.parent.name}: {rule}": _split("---", text)
        for file in sorted(LANGUAGES.glob(f"*/{kind}*.txt"))
        for rule, text in _split("===", file.read_text("utf-8")).items()
    }


def syntax_cases(kind):
    files = sorted(LANGUAGES.glob("*/syntax.toml"))
    return [case for file in files for case in tomllib.loads(file.read_text("utf-8")).get(kind, ())]


CASES, WIRING_CASES = _cases("binding"), _cases("wiring")
MARKS = {"exact": "", "high": "", "likely": "~", "possible": "?"}


def without_claims(files):
    return {path: re.sub(r" =>> .*", "", text) for path, text in files.items()}


class Workbench:
    def __init__(self, texts):
        self.db = duckdb.connect(config={"threads": 1})
        self.texts, self.files, self.ids = {}, {}, count(1)
        update.create_tables(self.db)
        self.store(texts)
        self.bind()

    def store(self, texts):
        """None deletes a file."""
        changed, removed = [], []
        for path, text in texts.items():
            if text is None:
                removed.append(self.files.pop(path))
                del self.texts[path]
                continue
            language, known = language_of(path, text), self.files.get(path)
            parsed = parse(language, text)
            self.texts[path] = text
            self.files[path] = File(known.id if known else next(self.ids), path, language, "production", 0, 0, 0.0)
            found = definitions(parsed) if parsed else schema_definitions(language, text)
            payload = file_payload(path, language, text, parsed, found)
            changed.append((self.files[path], payload))
        update.store_files(self.db, changed, removed)

    def bind(self):
        """The paths of the files that had to be bound."""
        bindings = update.rebind(self.db, self.files, rules_for)
        update.store_bindings(self.db, bindings)
        return {path for path, file in self.files.items() if file.id in bindings.files}

    @property
    def graph(self):
        return Graph(self.db, self.files)

    def snapshot(self):
        return snapshot(self.graph, self.files)


def snapshot(graph, paths):
    """Everything in the graph, with places in place of ids."""
    place = {0: ()} | {each.id: (each.path, each.qualified, each.line, each.column) for each in graph.all_symbols()}
    references = [
        (r.path, r.line, r.column, r.name, r.kind, r.confidence, place[r.source], place[r.target], r.origin)
        for r in graph.references_in(paths)
    ]
    relations = [(place[each.child], place[each.parent], each.kind, each.confidence) for each in graph.all_relations()]
    entries = sorted((each.kind, each.label, each.path, each.line, place[each.handler]) for each in graph.entries())
    primaries = sorted((place[each.id], place[each.primary]) for each in graph.all_symbols())
    return primaries, sorted(references), sorted(relations), graph.imports(), entries
