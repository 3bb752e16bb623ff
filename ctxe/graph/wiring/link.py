"""Joining the ends of all files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ctxe.graph import rows
from ctxe.graph.paths import shared_folders
from ctxe.graph.wiring.routes import Request, Route, Table, request_for, whole_routes
from ctxe.graph.wiring.rows import HOLE, BoundEnd, Placed, Wire
from ctxe.store.rows import File
from ctxe.syntax import facts as f

_KINDS = {"http": "request", "url": "request", "trpc": "rpc", "grpc": "rpc", "command": "rpc"}
_KINDS |= {"saved": "event", "deleted": "event"}  # any other channel is a kind itself
_MAX_TIES = 3
_MAX_GUESSES = 8  # routes that a request with a variable for a word is joined to
_PLAIN_WORD = re.compile(r"[a-z]+")
_REMOTE = re.compile(r"(?i)socket|\bio\b|\bws|client|redis|conn|channel|pub|sub|producer|consumer|worker|nats|hub")


class Wiring(NamedTuple):
    references: list[tuple[int, int, int, str, int, int, int, int, str]]  # as in store.graph_writes.WIRE_COLUMNS
    entries: list[tuple[int, int, str, str, int]]  # file, line, kind, label and handler


def link(files: Mapping[int, File], ends: Mapping[int, list[BoundEnd]]) -> Wiring:
    by_channel: dict[str, list[Placed]] = defaultdict(list)
    for file in sorted((files[each] for each in ends), key=lambda file: file.path):
        for end in ends[file.id]:
            by_channel[end.channel].append(Placed(file, end))
    offers = by_channel.pop("", [])
    routes = {channel: whole_routes(by_channel[channel] + offers) for channel in ("http", "trpc")}
    wires = [wire for channel in routes for wire in _requests(by_channel.pop(channel), routes[channel])]
    wires += _named_urls(by_channel.pop("url", []), routes["http"])
    entries = [(route.place, route.label) for each in routes.values() for route in each]
    services = _Services(by_channel.get("grpc", []))
    wires += services.wires(by_channel.pop("grpc", []), files)
    entries += [(server, label) for contract, label in services.contracts for server in services.servers(contract)]
    for placed in by_channel.values():
        joined = list(_by_key(placed))
        wires += joined
        # Any `on(…)` looks like a listener. It is an entry if something sends to it, or an annotation says so.
        reached = {wire.handler for wire in joined}
        receivers = [each for each in placed if each.end.role == "receive"]
        entries += [(it, _label(it.end.key)) for it in receivers if it.end.name or it.end.handler in reached]
    found: dict[tuple[int, int, int, int], tuple[int, int, int, str, int, int, int, int, str]] = {}
    for (file, end), handler, standing, label in sorted(wires, key=lambda wire: wire.standing):
        kind = rows.REFERENCE_KINDS.index(_KINDS.get(end.channel, end.channel))
        row = (file.id, end.line, end.column, end.name, kind, standing, end.source, handler, label)
        found.setdefault((file.id, end.line, end.column, handler), row)
    listed = [(file.id, end.line, _entry_kind(end), label, end.handler) for (file, end), label in entries]
    return Wiring(list(found.values()), list(dict.fromkeys(listed)))


def _entry_kind(end: BoundEnd) -> str:
    return "route" if end.channel == "http" else _KINDS.get(end.channel, end.channel)


def _label(key: str) -> str:
    return key[1:].partition(" ")[0] if key.startswith(HOLE) and "#" in key else key.replace(HOLE, "{}")


def _can_reach(sender: File, receiver: File) -> bool:
    """A handler in a test is for that test, and one in an example is for examples."""
    if receiver.attribute == "test":
        return sender is receiver
    return receiver.attribute in ("production", "generated", sender.attribute)


def _senders(placed: Iterable[Placed]) -> Iterator[Placed]:
    return (each for each in placed if each.end.role == "send")


def _requests(placed: list[Placed], routes: list[Route]) -> Iterator[Wire]:
    table = Table(routes)
    known: dict[Request, list[tuple[tuple[int, ...], int, Route]]] = {}
    for sender in _senders(placed):
        file, end = sender
        request = request_for(end.key if end.channel == "http" else re.sub(r"[\s.?!]+", "/", end.key), end.method)
        if request is None:
            continue
        if request not in known:
            known[request] = list(table.matches(request))
        ranked = [
            ((*rank, route.place.file is file, shared_folders(file.path, route.place.file.path)), standing, route)
            for rank, standing, route in known[request]
            if _can_reach(file, route.place.file)
        ]
        top = max((rank for rank, _, _ in ranked), default=())
        best = {route.place.end.handler: (standing, route) for rank, standing, route in ranked if rank == top}
        joined = [
            Wire(sender, handler, standing if len(best) == 1 else rows.POSSIBLE, route.label)
            for handler, (standing, route) in best.items()
            if len(best) <= (_MAX_GUESSES if standing == rows.POSSIBLE else _MAX_TIES)
        ]
        yield from joined
        if not joined and end.channel == "http" and "/" in end.key:
            path = "/" + "/".join(request.steps)
            yield Wire(Placed(file, end.but(name=path)), 0, rows.UNKNOWN, f"{request.method or 'ANY'} {path}")


def _named_urls(placed: list[Placed], routes: list[Route]) -> Iterator[Wire]:
    """`reverse("shop:cart")`, `{% url "cart" %}` and `route("cart.show")` ask for a route by its name."""
    by_alias: dict[str, list[Route]] = defaultdict(list)
    for route in routes:
        by_alias[route.alias].append(route)
    for sender in _senders(placed):
        namespace, _, name = sender.end.key.rpartition(":")
        found = [route for route in by_alias.get(name, ()) if name and _can_reach(sender.file, route.place.file)]
        found = [route for route in found if f"/{namespace}/" in f"/{route.place.file.path}"] or found
        places = {(route.place.file.id, route.place.end.line) for route in found}
        for route in found if len(places) <= _MAX_TIES else ():
            # A name tells the path, but not the method.
            is_certain = len({each.place.end.handler for each in found}) == 1
            standing = rows.HIGH if is_certain else rows.LIKELY if len(places) == 1 else rows.POSSIBLE
            methods = {each.method for each in found if each.place.end.handler == route.place.end.handler}
            label = route.label if len(methods) == 1 else f"ANY {route.path}"
            yield Wire(sender, route.place.end.handler, standing, label)


def _by_key(placed: list[Placed]) -> Iterator[Wire]:
    aliases = {each.end.child: each.end.key for each in placed if each.end.role == "alias"}
    receivers: dict[str, list[Placed]] = defaultdict(list)
    for each in placed:
        if each.end.role == "receive" and each.end.key.strip(HOLE):
            receivers[aliases.get(each.end.key, each.end.key)].append(each)
        elif each.end.role == "run":
            yield Wire(each, each.end.handler, rows.HIGH, "")
    for sender in _senders(placed):
        for receiver in receivers.get(aliases.get(sender.end.key, sender.end.key), ()):
            if _can_reach(sender.file, receiver.file) and (standing := _standing(sender.end, receiver.end)):
                yield Wire(sender, receiver.end.handler, standing, _label(sender.end.key))


def _standing(sender: BoundEnd, receiver: BoundEnd) -> int | None:
    if sender.channel == "event" and sender.router and receiver.router:
        if sender.router == receiver.router:
            return rows.HIGH
        if not any(_REMOTE.search(each.router.rpartition(" ")[2]) for each in (sender, receiver)):
            return None  # two emitters in one program
    is_vague = sender.channel == "event" and _PLAIN_WORD.fullmatch(sender.key)
    return rows.LIKELY if is_vague or HOLE in sender.key[1:] else rows.HIGH


class _Services:
    """gRPC and Connect: a .proto file declares each call, and both sides spell its name in their language's way."""

    def __init__(self, placed: list[Placed]) -> None:
        self._by_name: dict[tuple[str, str], list[Placed]] = defaultdict(list)
        for each in placed:
            self._by_name[each.end.role, _plain(each.end.key)].append(each)
        self.contracts = [(each, f"{_service(each)}.{each.end.key}") for each in placed if each.end.role == "contract"]

    def servers(self, contract: Placed) -> list[Placed]:
        request = re.search(r"\((?:stream )?(?:\w+\.)*(\w+)", contract.end.detail)
        signs = rf"{_service(contract)}(?:Servicer|Server|ImplBase|CoroutineImplBase|Base|Handler)\b"
        signs += (
            rf"|\|.*(?:Request<|Streaming<|[cC]ontext|ctx|: ?Call).*\b{request[1]}\b|\|.*\b{request[1]}\b.*ontext"
            if request
            else ""
        )
        return [
            each
            for each in self._by_name.get(("receive", _plain(contract.end.key)), ())
            if each.file.attribute != "generated"
            and re.search(signs, each.end.detail)
            and "client" not in each.end.detail.partition("|")[0].lower()
        ]

    def wires(self, placed: list[Placed], files: Mapping[int, File]) -> Iterator[Wire]:
        for sender in _senders(placed):
            file, end = sender
            ordinary = files.get(end.handler >> f.LOCAL_ID_BITS)
            if file.attribute == "generated" or (ordinary and ordinary.attribute != "generated"):
                continue
            contracts = self._by_name.get(("contract", _plain(end.key)), [])
            named = [each for each in contracts if _plain(_service(each)).removesuffix("service") in _plain(end.detail)]
            standing = rows.HIGH if len(named) == 1 else rows.LIKELY if len(contracts) == 1 else rows.POSSIBLE
            for contract in (named or contracts)[:_MAX_TIES]:
                label = f"{_service(contract)}.{contract.end.key}"
                targets = [contract, *(each for each in self.servers(contract) if _can_reach(file, each.file))]
                yield from (Wire(sender, each.end.handler, standing, label) for each in targets)


def _plain(name: str) -> str:
    return name.replace("_", "").lower().removesuffix("async")


def _service(contract: Placed) -> str:
    return contract.end.detail.partition(" |")[0].split()[-1] if contract.end.detail.partition(" |")[0] else ""
