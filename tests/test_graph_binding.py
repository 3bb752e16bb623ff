"""Each binding rule has a case in languages/*/binding.txt. What follows `=>>` says how its line's names bind:

name Target          exact or high, to that qualified name; `path:Target` or `Target@line` where that is not enough
name ~Target         likely; `?Target` is possible
name !standing       no target, for that reason; `!local` when it is no reference at all
name < Target        the symbol defined here extends, implements or overrides that one
"""

import pytest
from graph_fixtures import CASES, MARKS, Workbench


def spelled(symbol, like):
    line = f"@{symbol.line}" if like.rpartition("@")[2].isdecimal() else ""
    return f"{symbol.path + ':' if ':' in like else ''}{symbol.qualified}{line}"


@pytest.mark.parametrize("case", CASES)
def test_names_bind_as_the_language_says(case):
    graph = Workbench(CASES[case]).graph
    symbols = {each.id: each for each in graph.all_symbols()}
    expected, found = [], []
    for path, text in CASES[case].items():
        references = graph.references_in(path)
        for number, line in enumerate(text.split("\n"), 1):
            for claim in filter(None, line.partition(" =>> ")[2].split("; ")):
                name, _, wanted = claim.partition(" ")
                if wanted.startswith("< "):
                    own = [s.id for s in symbols.values() if (s.path, s.line, s.name) == (path, number, name)]
                    answers = {spelled(symbols[each.parent], wanted) for each in graph.above(own)}
                    answer = "< " + (" ".join(sorted(answers)) or "nothing")
                else:
                    here = [each for each in references if (each.line, each.name) == (number, name)]
                    answers = {
                        MARKS[each.confidence] + spelled(symbols[each.target], wanted)
                        if each.target
                        else f"!{each.confidence}"
                        for each in here
                    }
                    answer = " ".join(sorted(answers)) or "!local"
                expected.append(f"{path}:{number} {claim}")
                found.append(f"{path}:{number} {name} {answer}")
    assert expected
    assert [f"{was} but {now}" for was, now in zip(expected, found, strict=True) if was != now] == []
