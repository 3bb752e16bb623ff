"""What a name says of its value, where nothing else does. Ruby's custom is to name a variable after its class."""

from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Sym, Values
from ctxe.graph.paths import enclosing
from ctxe.languages.ruby import constants, labels, library

_MAX_NAMESAKES = 12
_SHORT = {"req": "request", "resp": "response", "conn": "connection", "ctx": "context", "msg": "message"}
_JOINING_WORDS = frozenset("or and for by of per with without in on is has".split())  # `count_by_user` is no user
GUESSED = "?"  # starts the name of the Variable whose bound is only what a name suggests


def like(r: Resolver, name: str, around: str) -> Values:
    """What a variable or a method with this name holds, by custom: a `user` is a User, and `users` are several."""
    words = name.split("_")
    for start in range(len(words)):
        if start and words[start - 1] in _JOINING_WORDS:
            break
        ending = "_".join(words[start:])
        for one in dict.fromkeys((ending, labels.singular(ending))):
            if sym := _class_called(r, _SHORT.get(one, one), around):
                guess: Values = (v.Variable(GUESSED + one, (v.Instance(sym),)),)
                many = labels.RELATION if constants.is_a(r, sym, library.MODELS) else "list"
                return guess if one == ending else v.external(many, guess)
    return ()


def _class_called(r: Resolver, name: str, around: str) -> Sym | None:
    """The one model with this name, with its namespace or without. Or else the nearest class, or the one."""
    key = f"ruby called {labels.folded(name)}"
    found = r.project.keyed(key) if len(r.project.ids(key)) <= _MAX_NAMESAKES else []
    classes = {constants.full_name(r.declared(sym)): sym for sym in reversed(found)}
    models = {full: sym for full, sym in classes.items() if constants.is_a(r, sym, library.MODELS)}
    outermost = [sym for full, sym in models.items() if "." not in full]
    others = [sym for full, sym in classes.items() if name not in library.THINGS and constants.is_own(r, full)]
    near = [sym for each in enclosing(around)[:-1] for full, sym in classes.items() if full.rpartition(".")[0] == each]
    chosen = outermost or list(models.values()) or near[:1] or others
    return chosen[0] if len(chosen) == 1 else None
