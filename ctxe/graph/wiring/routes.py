"""Routes: their whole paths, through mounts and prefixes, and the requests that match them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ctxe.graph import rows
from ctxe.graph.wiring.rows import HOLE, BoundEnd, Placed

ANY, REST = "{}", "{*}"  # the steps of a path that are no words: one of any text, and all that are left
_MAX_PREFIXES = 8
_MAX_MOUNTS = 12
_METHOD_FIRST = re.compile(r"([A-Z]+) +(.*)")  # Go's "GET /users"
_PARAMETER = re.compile(
    r"\(\?P?<(\w+)>(?:[^()]|\([^()]*\))*\)|\{(\*{0,2}\w*(?:\.\.\.)?)[^{}/]*(?:\{[^{}]*\}[^{}/]*)*\}"
)
_OPTIONAL = re.compile(r"\((/[\w/:-]+)\)(?![?*+])")  # as in `/posts(/page/:page)`
_REST = re.compile(r"\*|\.\.\.|<path:")
_VARIES = re.compile(rf"[{HOLE}{{<\[(*%]|^:")
_HOST = re.compile(r"(?:https?:|wss?:)?//([^/]*)")
_OWN_HOST = re.compile(rf"{HOLE}|[{{%]|^[\w-]*(?::\d+)?$|^(?:127|0)\.|\.(?:local|localhost|test|internal)\b")
_USUAL_PREFIX = re.compile(r"api|rest|backend|v\d+\w*")


class Route(NamedTuple):
    place: Placed
    method: str
    path: str  # as people read it
    steps: tuple[str, ...]
    alias: str

    @property
    def label(self) -> str:
        if self.place.end.channel != "http":
            return self.path.strip("/").replace("/", ".")
        return f"{self.method.replace(' ', '|') or 'ANY'} {self.path}"


def whole_routes(ends: list[Placed]) -> list[Route]:
    """Each route once for each way that its router is mounted."""
    joins: dict[str, dict[str, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    remounted: set[str] = set()
    for file, end in ends:
        joined = end.child or end.router
        # A test that mounts a router on an application of its own does not move it.
        if end.role in ("send", "receive") or (file.attribute == "test" and not joined.startswith(file.path)):
            continue
        if end.role == "remount" and end.key:
            remounted.add(joined)
        if end.child != end.router:
            joins["mount" if end.role == "remount" else end.role][joined].append((end.router, end.key))

    def prefixes(router: str, below: tuple[str, ...]) -> list[str]:
        parents = [
            each for each in joins["mount"].get(router) or joins["offer"].get(router, []) if each[0] not in below
        ]
        above = [
            f"{prefix}/{key}"
            for parent, key in (parents[:_MAX_PREFIXES] if len(below) < _MAX_MOUNTS else ())
            for prefix in of_router(parent, (*below, router))
        ]
        own = [key for _, key in joins["prefix"].get(router, ()) if router not in remounted]
        return list(dict.fromkeys(f"{prefix}/{key}" for prefix in above or [""] for key in own or [""]))[:_MAX_PREFIXES]

    known: dict[str, list[str]] = {"": [""]}

    def of_router(router: str, below: tuple[str, ...] = ()) -> list[str]:
        if router not in known:
            known[router] = prefixes(router, below)
        return known[router]

    bases = {end.child: end.alias for _, end in ends if end.role == "mount" and end.alias}
    found: dict[tuple[int, int, int, str, str], Route] = {}
    for place in ends:
        end = place.end
        if end.role == "receive" and end.key != HOLE:
            first = _METHOD_FIRST.fullmatch(end.key)
            method, own = first.groups() if first else (end.method, end.key)
            # The actions of a Django REST framework view set are named after the set.
            alias = f"{bases[end.router]}-{end.alias.replace('_', '-')}" if end.router in bases else end.alias
            for path in _whole_paths(of_router(end.router), own, end):
                found[place.file.id, end.line, end.handler, method, path] = Route(
                    place, method, path, steps_of(path), alias
                )
    return list(found.values())


def _whole_paths(prefixes: list[str], own: str, end: BoundEnd) -> list[str]:
    """Under each prefix, without its optional steps and with them."""
    spellings = dict.fromkeys((_OPTIONAL.sub("", own), _OPTIONAL.sub(r"\1", own)))
    return [_readable(f"{prefix}/{each}", end) for prefix in prefixes for each in spellings]


def _readable(path: str, end: BoundEnd) -> str:
    if controller := re.search(r"class (\w+?)Controller\b", end.detail):  # ASP.NET lets a path use these names
        path = path.replace("[controller]", controller[1]).replace("[action]", end.name.removesuffix("Async"))
    path = _PARAMETER.sub(lambda parameter: f"{{{parameter[1] or parameter[2]}}}", path)
    steps: list[str] = []
    for step in path.replace("/?", "/").replace("(.:format)", "").split("/"):
        step = step.strip("^$~").replace("\\", "")
        if step == ".." and steps:
            steps.pop()
        elif step and (steps or step != HOLE):  # a first prefix that is configured is mostly empty
            steps.append(step)
    return "/" + "/".join(steps).replace(HOLE, ANY)


@lru_cache(4096)  # each look-up of a URL reads every route
def steps_of(path: str) -> tuple[str, ...]:
    steps = [step.lower() for step in path.split("/") if step]
    return tuple(REST if _REST.search(step) else ANY if _VARIES.search(step) else step for step in steps)


class Request(NamedTuple):
    steps: tuple[str, ...]
    method: str


def request_for(url: str, method: str) -> Request | None:
    """None for a request of some other site, or with no path to go by."""
    url = re.sub(r"\{\{.*?\}\}", HOLE, url)
    if host := _HOST.match(url):
        if not _OWN_HOST.search(host[1]):
            return None
        url = url[host.end() :] or "/"
    path = re.sub(rf"^(?:{HOLE}|\{{[^{{}}]*\}}|%s|\.)+", "", re.split(r"[?#]", url)[0])  # its base is not known
    path = re.sub(rf"(?<=[\w/])(?<!/){HOLE}+$|(?<={HOLE}){HOLE}+$", "", path)  # a query that is put after it
    if " " in path or not path or (path == "/" and url[0] != "/"):
        return None
    return Request(tuple(ANY if step == REST else step for step in steps_of(path)), method)


class Table:
    """Routes, found by the words in their paths."""

    def __init__(self, routes: Iterable[Route]) -> None:
        self._by_word: dict[str, list[Route]] = defaultdict(list)
        self._first_steps: set[str] = set()
        for route in routes:
            self._first_steps.update(route.steps[:1])
            words = [step for step in route.steps if step not in (ANY, REST)]
            for word in dict.fromkeys(words if route.steps else [""]):
                if len(words) < 2 or not _USUAL_PREFIX.fullmatch(word):
                    self._by_word[word].append(route)

    def matches(self, request: Request) -> Iterator[tuple[tuple[int, ...], int, Route]]:
        """Each route that could serve it, with its rank, where higher is better, and its standing."""
        candidates = {id(each): each for word in request.steps or [""] for each in self._by_word.get(word, ())}
        for route in candidates.values():
            if request.method and route.method and not set(request.method.split()) & set(route.method.split()):
                continue
            is_longer = len(request.steps) > len(route.steps) and REST not in route.steps
            if is_longer and request.steps[0] in self._first_steps:
                continue  # some routes do start as the request does, so no proxy takes that prefix away
            if fit := _fit(request.steps, route.steps):
                yield (*fit[0], bool(route.method)), fit[1], route


def best_for(url: str, labels: list[str]) -> list[int]:
    """The positions of the labels of the routes that best serve what someone typed, such as "GET /users/7"."""
    method, _, address = url.strip().rpartition(" ")
    request = request_for(_HOST.sub("", address) or "/", method.strip().upper())
    if request is None:
        return []
    ranks = {}
    for position, label in enumerate(labels):
        methods, _, path = label.partition(" ")
        allows_it = not request.method or methods == "ANY" or request.method in methods.split("|")
        if allows_it and (fit := _fit(request.steps, steps_of(path))):
            ranks[position] = fit[0]
    return [position for position, rank in ranks.items() if rank == max(ranks.values())]


def _fit(asked: tuple[str, ...], offered: tuple[str, ...]) -> tuple[tuple[int, ...], int] | None:
    takes_rest = offered[-1:] == (REST,)
    if takes_rest:
        offered = offered[:-1]
        asked = asked[: len(offered)]
    shared = min(len(asked), len(offered))
    pairs = list(zip(asked[len(asked) - shared :], offered[len(offered) - shared :], strict=True))
    if any(one != other and one != ANY and other not in (ANY, REST) for one, other in pairs):
        return None
    words = [one for one, other in pairs if one == other != ANY]
    guesses = sum(one == ANY and other not in (ANY, REST) for one, other in pairs)
    # One side may lack a prefix: a client's base URL, or a mount or a proxy that was not seen.
    lacking = max(asked, offered, key=len)[: abs(len(asked) - len(offered))]
    if lacking and (takes_rest or ANY in lacking or not pairs or not pairs[0][0] == pairs[0][1] != ANY):
        return None
    return _ranked(words, guesses, lacking, takes_rest, len(asked) - len(offered), is_root=not (asked or offered))


def _ranked(
    words: list[str], guesses: int, lacking: tuple[str, ...], takes_rest: bool, longer_by: int, is_root: bool
) -> tuple[tuple[int, ...], int] | None:
    """None if too little of the path tells that this is its route."""
    telling, unusual = (sum(not _USUAL_PREFIX.fullmatch(step) for step in steps) for steps in (words, lacking))
    if not is_root and not telling and (lacking or guesses or takes_rest or not words):
        return None
    if unusual and (guesses or (longer_by > 0 and telling < 2)):
        return None
    standing = rows.POSSIBLE if guesses else rows.LIKELY if lacking or takes_rest else rows.HIGH
    return (not takes_rest, -unusual, -guesses, -len(lacking), len(words)), standing
