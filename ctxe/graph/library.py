"""The types of a standard library's members, for a language that spells them out.

A type is a name with its arguments, as in `map[K,list[T]]`, or a function, as in `(T,int)>U`. `_` is not known.
A single capital is a variable: U and W are inferred from a call's arguments, and the language gives the rest.
"""

import re
from collections import deque
from collections.abc import Mapping

from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Rules, Unit, Values
from ctxe.store.rows import File
from ctxe.syntax import facts as f


class Library:
    def __init__(self, rules: Rules, shapes: Mapping[str, Mapping[str, str]]) -> None:
        """For each shape of receiver, the types of its members, by their names with spaces between."""
        self._numbers: dict[f.Packed, int] = {f.Unknown(): 0}
        self._inferred = tuple(self._number(f.TypeVariable(name, 0, 0)) for name in "UW")
        self._members = {
            (shape, name): self._read(deque(re.findall(r"\w+|\S", written)))
            for shape, members in shapes.items()
            for names, written in members.items()
            for name in names.split()
        }
        outline = f.Outline(expressions=list(self._numbers))
        self._unit = Unit(File(0, "", rules.family, "", 0, 0, 0.0), outline, rules)

    def member(self, r: Resolver, shape: str, name: str, variables: dict[str, Values]) -> list[Hit]:
        if (shape, name) not in self._members:
            return []
        values = r.evaluate(self._unit, self._members[shape, name])
        # A variable that is not given must not be taken for one of the workspace's with the same letter.
        given = {letter: variables.get(letter) or (v.Variable(""),) for letter in "KSTV"}
        return [Hit(None, (), v.substitute(values, (given,)), origin=f"{shape}.{name.rstrip('(){}')}")]

    def _number(self, expression: f.Packed) -> int:
        return self._numbers.setdefault(expression, len(self._numbers))

    def _read(self, words: deque[str], is_callback: bool = False) -> int:
        word = words.popleft()
        if word == "(":
            parameters = self._listed(words, ")")
            words.popleft()
            variables, most = ((), len(parameters)) if is_callback else (self._inferred, -1)
            return self._number(f.Function(self._read(words, is_callback), parameters, variables, most=most))
        if len(word) == 1:
            return 0 if word == "_" else self._number(f.TypeVariable(word, 0, 0))
        has_arguments = bool(words) and words[0] == "[" and words.popleft()
        return self._number(f.Builtin(word, self._listed(words, "]") if has_arguments else ()))

    def _listed(self, words: deque[str], closer: str) -> tuple[int, ...]:
        found = []
        while words[0] != closer:
            found.append(self._read(words, is_callback=True))
            if words[0] == ",":
                words.popleft()
        words.popleft()
        return tuple(found)
