"""Putting the server, the skills, the subagent, the instructions and the hooks into a client, and taking them out."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ctxe.clients import additions
from ctxe.clients.catalog import Client, Places, clients
from ctxe.clients.edits import Edits, Outcome
from ctxe.clients.hook_entries import add_hooks, remove_hooks
from ctxe.clients.instructions import START, add_instructions, remove_instructions
from ctxe.clients.server_entry import NAME, add_server, launcher, registered, remove_server
from ctxe.clients.skills import NAMES, skill_archives, skill_files
from ctxe.clients.subagents import add_subagent
from ctxe.roots.workspace import data_home
from ctxe.system.disk import private_folder
from ctxe.system.errors import CtxeError, InvalidParams


@dataclass(frozen=True)
class Result:
    files: dict[Path, Outcome]
    notes: list[str]


def install(
    client: Client,
    project: Path | None,
    *,
    hooks: bool,
    tools: str | None,
    dry_run: bool,
    instructions: bool | None = None,
    allow: bool = True,
) -> Result:
    """With `instructions` None, the lines are brought up to date if they are there, and otherwise only offered."""
    places, edits, notes = _places(client, project), Edits(project), []
    add_server(edits, client, places.config, bool(project), tools)
    notes += additions.add(edits, client, places, allow=allow)
    for path, data in _skills(places).items():
        edits.write(path, data)
    if not places.skills:
        notes.append(f"{client.title} takes skills only as uploads: add the zip files in its settings.")
    if client.subagent and places.subagent and not add_subagent(edits, client.subagent, places.subagent):
        notes.append(f"The subagent runs on your main model. For a cheaper one, add `model:` to {places.subagent}.")
    if instructions is not False:
        notes += _instruct(edits, client, places, project, wanted=bool(instructions))
    if hooks and client.hook_style and places.hooks:
        add_hooks(edits, client.hook_style, places.hooks, launcher(bool(project)))
        if client.hook_style == "codex":
            notes.append("Codex runs a new hook only once you have approved it under /hooks.")
    elif hooks:
        notes.append(f"ctxe has no hooks for {client.title}.")
    if not dry_run:
        if not places.skills:
            private_folder(data_home())
        edits.apply()
    return Result(edits.outcomes(), notes)


def uninstructed(chosen: list[Client], project: Path | None) -> list[Path]:
    """The files that ctxe's lines would be added to."""
    paths = []
    for client in (client for client in chosen if client.offer_instructions):
        if (places := client.places(project)) and places.instructions_file and not _instructed(places, project):
            paths.append(places.instructions_file)
    return list(dict.fromkeys(paths))


def _instruct(edits: Edits, client: Client, places: Places, project: Path | None, *, wanted: bool) -> list[str]:
    if holders := _instructed(places, project):
        add_instructions(edits, holders[0])
    elif not places.instructions_file:
        hint = " Try --project." if client.project else ""
        return [f"{client.title} has no file for the user's instructions.{hint}"] if wanted else []
    elif wanted:
        add_instructions(edits, places.instructions_file)
    elif client.offer_instructions:
        return [f"Agents ask ctxe more when told to: --instructions adds a few lines to {places.instructions_file}."]
    return []


def _instructed(places: Places, project: Path | None) -> list[Path]:
    """The files that hold ctxe's lines, each once. A link out of the project is not ctxe's to follow."""
    found: dict[Path, Path] = {}
    for path in places.instructions:
        if project and not path.resolve().is_relative_to(project):
            continue
        if path.is_file() and Edits().mentions(path, START):
            found.setdefault(path.resolve(), path)
    return list(found.values())


def uninstall(client: Client, project: Path | None, *, leaving: list[Client], dry_run: bool) -> Result:
    """Undo install. A file that a client outside `leaving` still uses stays."""
    places, edits, notes = _places(client, project), Edits(project), []
    additions.take_back(edits, client, places)
    remove_server(edits, client, places.config)
    if client.hook_style and places.hooks:
        remove_hooks(edits, client.hook_style, places.hooks)
    users = _files_in_use(project, leaving, places.config)

    def stays(path: Path | None) -> bool:
        if path and (titles := users.get(path.resolve())):
            notes.append(f"ctxe's part of {path} stays: {', '.join(titles)} still uses it.")
            return True
        return False

    if not stays(places.skills):
        for path in _skills(places):
            edits.write(path, None)
    if places.subagent and not stays(places.subagent):
        edits.write(places.subagent, None)
    for path in _instructed(places, project):
        if not stays(path):
            remove_instructions(edits, path)
    if not dry_run:
        edits.apply()
        for name in NAMES if places.skills else ():
            with suppress(OSError):  # the folder is gone already, or holds a file of the user's
                Path(places.skills or "", name).rmdir()
    return Result({path: outcome for path, outcome in edits.outcomes().items() if outcome != "unchanged"}, notes)


def _files_in_use(project: Path | None, leaving: list[Client], config: Path) -> dict[Path, list[str]]:
    """The titles of the clients that stay registered, by each file or folder that they read."""
    users: dict[Path, list[str]] = {}
    for other in clients():
        theirs = other.places(project)
        if other in leaving or not theirs or theirs.config == config or not _may_be_registered(other, theirs):
            continue
        for path in (theirs.skills, theirs.subagent, theirs.instructions_file):
            if path:
                users.setdefault(path.resolve(), []).append(other.title)
    return users


def _places(client: Client, project: Path | None) -> Places:
    if places := client.places(project):
        return places
    raise InvalidParams(f"{client.title} has no settings for one project. Run the command without --project.")


def _skills(places: Places) -> dict[Path, bytes]:
    if places.skills:
        return {places.skills / path: data for path, data in skill_files().items()}
    return {data_home() / "skills" / name: data for name, data in skill_archives().items()}


def _may_be_registered(client: Client, places: Places) -> bool:
    try:
        return Edits().mentions(places.config, NAME) and registered(client, places.config) is not None
    except CtxeError:
        return True
