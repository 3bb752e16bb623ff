"""What install sets outside the server's entry: leave to call the read-only tools, and time for the server to start.

These lie among the user's own settings. The entry lists the ones that ctxe added, so that only those are taken back.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ctxe.clients.catalog import Client, Places
from ctxe.clients.edits import Edits, Table, section
from ctxe.clients.server_entry import ADDED_VARIABLE, NAME, registered, set_variable, tools_in
from ctxe.tools.table import tools_of


@dataclass(frozen=True)
class Addition:
    label: str  # what the entry's list calls it
    path: Path
    keys: tuple[str, ...]
    value: str | int
    in_list: bool = False  # the keys lead to a list, and the value is one of its items
    keeps_list: bool = False  # the client needs that list, even when it is empty


def add(edits: Edits, client: Client, places: Places, *, allow: bool) -> list[str]:
    """Bring the additions into line with the entry, and say what they are."""
    launch = registered(client, places.config, edits)
    allowed = [tool.name for tool in tools_in(launch.argv) if tool.read_only] if launch and allow else []
    grants, wait = _grants(client, places, allowed), _wait(client, places)
    ours = take_back(edits, client, places, keep=[addition.label for addition in grants + wait])
    for addition in grants + wait:
        before = edits.read(addition.path)
        edits.change(addition.path, partial(_put, addition))
        if edits.read(addition.path) != before:
            ours.add(addition.label)
    set_variable(edits, client, places.config, ADDED_VARIABLE, ",".join(sorted(ours)))
    notes = [f"{it.label} makes it wait for servers that are still starting." for it in wait if it.label in ours]
    if granted := [grant.label for grant in grants if grant.label in ours]:
        notes.append(f"Allowed without a prompt, in {grants[0].path}: {', '.join(granted)}. --no-allow undoes that.")
    if "ask_context" in granted:
        notes.append("ask_context spends a key only once you have set up a model, as with `ctxe login`.")
    return notes


def take_back(edits: Edits, client: Client, places: Places, keep: Collection[str] = ()) -> set[str]:
    """Remove what ctxe added, other than `keep`. Returns the labels that remain."""
    launch = registered(client, places.config, edits) if edits.mentions(places.config, NAME) else None
    ours = set(filter(None, launch.env.get(ADDED_VARIABLE, "").split(","))) if launch else set()
    for addition in _grants(client, places, [tool.name for tool in tools_of(["all"])]) + _wait(client, places):
        if addition.label in ours and addition.label not in keep:
            edits.change(addition.path, partial(_remove, addition, addition.keys))
            ours.remove(addition.label)
    return ours


def _grants(client: Client, places: Places, tools: list[str]) -> list[Addition]:
    if not (rule := client.allow_rule):
        return []
    path = places.permissions or places.config
    if rule.needs_file and not path.exists():
        return []
    if rule.value:
        return [Addition(tool, path, (*rule.keys, rule.spelling.format(tool)), rule.value) for tool in tools]
    return [
        Addition(tool, path, rule.keys, rule.spelling.format(tool), in_list=True, keeps_list=rule.needs_file)
        for tool in tools
    ]


def _wait(client: Client, places: Places) -> list[Addition]:
    if not client.start_wait:
        return []
    key, value = client.start_wait
    return [Addition(key, places.config, (key,), value)]


def _put(addition: Addition, table: Table) -> None:
    """A choice that the user has made stays."""
    *above, last = addition.keys
    for key in above:
        if isinstance(table.get(key), str):  # one word for all tools, as in "permission": "ask"
            return
        table = section(addition.path, table, key, {})
    if not addition.in_list:
        table.setdefault(last, addition.value)
    elif addition.value not in (items := section(addition.path, table, last, [])):
        items.append(addition.value)


def _remove(addition: Addition, keys: tuple[str, ...], table: Table) -> None:
    """A list or table that is left empty goes too. A value that the user has changed since stays."""
    key, held = keys[0], table.get(keys[0])
    if keys[1:] and isinstance(held, dict) and held:
        _remove(addition, keys[1:], held)
        is_spent = not held
    elif addition.in_list and isinstance(held, list) and addition.value in held:
        held.remove(addition.value)
        is_spent = not held and not addition.keeps_list
    else:
        is_spent = not keys[1:] and held == addition.value
    if is_spent:
        del table[key]
