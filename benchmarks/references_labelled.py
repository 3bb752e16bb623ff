"""Check references against model-labelled uses, for the languages whose names no compiler resolves.

    python benchmarks/references_labelled.py LANGUAGE FOLDER [--misses]
    python benchmarks/references_labelled.py LANGUAGE FOLDER --draw COUNT [--seed N]

    ruby     postalserver/postal at 8ef8960
    shell    docker-mailserver/docker-mailserver at c9b015d

--draw prints names to label, without asking the graph. They are drawn from every call and constant in Ruby, and every
command and variable in shell, that has the name of some definition and is not plainly a local variable.
A line of references_labels/LANGUAGE.txt has a place, its name, and the places of what it means, if anything.
"""

import argparse
import os
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from tree_sitter import Node, Parser

from ctxe.config import load_settings
from ctxe.indexing.current import open_index
from ctxe.indexing.update import update_index
from ctxe.languages import family_of, language_of
from ctxe.languages.parts import syntax_of
from ctxe.roots.workspace import Workspace
from ctxe.syntax.parsing import grammar

LABELS = Path(__file__).parent / "references_labels"
DEFINITIONS = {
    "ruby": r"^\s*(?:(?:private )?def (?:self\.)?(\w+[?!]?)|(?:class|module) (?:\w+::)*(\w+)|([A-Z]\w*) *= "
    r"|(?:scope|has_one|has_many|belongs_to|attribute) :(\w+)|t\.\w+ \"(\w+)\""
    r"|(?:c?m?attr_\w+|delegate) ((?::\w+\??,? *)+))",
    "shell": r"^\s*(?:function +([\w:.-]+)|([\w:.-]+) *\(\)|(?:export |readonly |declare -\w+ )?(\w+)=)",
}
_BLOCKS = ("method", "singleton_method", "block", "do_block", "lambda", "function_definition", "program")


def nodes(node: Node) -> Iterator[Node]:
    yield node
    for each in node.named_children:
        yield from nodes(each)


def declares_local(node: Node) -> bool:
    parent = node.parent
    if node.type == "variable_name":
        return any(it and it.text.startswith(b"local ") for it in (parent, parent.parent))
    is_assigned = parent.type.endswith("assignment") and parent.named_children[0] == node
    return node.type == "identifier" and (is_assigned or "parameter" in parent.type)


def is_a_use(node: Node) -> bool:
    parent = node.parent
    if node.type not in ("identifier", "constant", "variable_name", "command_name"):
        return False
    if parent.type != "scope_resolution" and node == parent.named_children[0] and "assignment" in parent.type:
        return False
    whole = parent if parent.type in ("scope_resolution", "setter") else node
    if whole.parent.type in ("class", "module", *_BLOCKS[:2]) and whole.parent.child_by_field_name("name") == whole:
        return False
    if parent.child_by_field_name("method") == node:
        return True
    while parent is not None:
        inside = nodes(parent) if parent.type in _BLOCKS else ()
        if any(it.text == node.text and declares_local(it) for it in inside):
            return False
        parent = None if parent.type in (*_BLOCKS[:2], "function_definition") else parent.parent
    return True


def draw(language: str, root: Path, count: int, seed: int) -> None:
    defined, population = defaultdict(list), []
    for file in sorted(each for each in root.rglob("*") if each.is_file() and ".git" not in each.parts):
        path, text = quote(file.relative_to(root).as_posix()), file.read_text("utf-8", "replace")
        if family_of(own := language_of(path, text)) == language and "db/migrate" not in path:
            for number, line in enumerate(text.split("\n"), 1):
                found = re.match(DEFINITIONS[language], line)
                for name in re.findall(r"\w[\w:.-]*[?!]?", found[found.lastindex]) if found else ():
                    defined[name].append(f"{path}:{number}")
            syntax = syntax_of(own)
            tree = Parser(grammar(syntax.grammar)).parse(syntax.mask(text.encode()))
            population += [(path, each) for each in nodes(tree.root_node)]
    population = [(path, it) for path, it in population if it.text.decode() in defined and is_a_use(it)]
    for path, node in random.Random(seed).sample(population, count):
        name = node.text.decode()
        print(f"{path}:{node.start_point[0] + 1}:{node.start_point[1]}", name, *defined[name])


def score(language: str, root: Path, misses: bool) -> None:
    total = Counter()
    update_index(Workspace(root), load_settings(root))
    with open_index(Workspace(root), load_settings(root), graph=True) as index:
        for label in (LABELS / f"{language}.txt").read_text("utf-8").splitlines():
            place, name, *meant = label.split()
            path, line, column = unquote(place).split(":")
            here = index.graph.references_in(path, int(line), int(line)) if path in index.files else []
            here = [each for each in here if each.column == int(column) and each.target]
            targets = index.graph.symbols({each.target for each in here})
            bound = {
                f"{quote(it.path)}:{it.line}": each.confidence
                for each in here
                if (it := targets[each.target]).name.rstrip("=") == name
            }
            sure = {target for target, confidence in bound.items() if confidence in ("exact", "high")}
            likely = {target for target, confidence in bound.items() if confidence != "possible"}
            total.update(uses=bool(meant), sure=len(sure), right=len(sure & {*meant}))
            total.update(found=bool(sure & {*meant}), wide=bool(likely & {*meant}))
            if misses and (sure - {*meant} or (meant and not sure)):
                print(" ", label, "but", bound)
    shares = [total["right"] / total["sure"], total["found"] / total["uses"], total["wide"] / total["uses"]]
    print("| Language | Uses | Precision | Recall | With `likely` |\n" + "| --- " * 5 + "|")
    print(f"| {language} | {total['uses']} |", " | ".join(f"{each:.1%}" for each in shares), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=DEFINITIONS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draw", type=int)
    parser.add_argument("--seed", type=int, default=9041)
    parser.add_argument("--misses", action="store_true", help="show wrong and missed references")
    options = parser.parse_args()
    if options.draw:
        draw(options.language, options.folder, options.draw, options.seed)
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(CTXE_HOME=scratch, CTXE_EMBEDDINGS="off")
        score(options.language, options.folder.resolve(), options.misses)


if __name__ == "__main__":
    main()
