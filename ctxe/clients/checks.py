"""What `ctxe doctor` checks. Each finding that is not well says how to fix it."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from ctxe.clients.catalog import Client, Places, clients
from ctxe.clients.handshake import served_tools
from ctxe.clients.model_check import try_as_client
from ctxe.clients.server_entry import REPLY_VARIABLES, Launch, lacks_agent_tools, launcher, registered, state_variables
from ctxe.clients.skills import skill_files
from ctxe.config import Settings, load_settings
from ctxe.daemon import control
from ctxe.roots.git import outdated
from ctxe.roots.workspace import enclosing, project_root, quoted
from ctxe.system.errors import CtxeError, storage_error
from ctxe.system.processes import find_program

REINSTALL = "Install ctxe again, into a fresh environment."


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "warn", "fail"]  # warn: ctxe works, with less than it could
    detail: str
    fix: str = ""


def run_checks(folder: Path, *, call_model: bool) -> Iterator[tuple[str, Finding]]:
    workspace = enclosing(folder)
    root = workspace.root if workspace else project_root(folder)
    try:
        settings = load_settings(root)
    except CtxeError as error:
        yield "config", Finding("fail", error.message, "Correct that setting; the index and the model wait on it.")
    else:
        yield "config", Finding("ok", "the settings are valid")
        rebuild = f"Run `ctxe index --force {quoted(str(root))}`."
        yield "index", _attempt(partial(_index, folder, settings), rebuild)
        yield "keyring", _attempt(partial(_keyring, settings), "Run `ctxe login`.")
        yield (
            "model",
            _attempt(partial(_model, settings, call_model), "Run `ctxe login` to choose a model and its key."),
        )
        yield from _model_over_mcp(root, settings, call_model)
    yield "grammars", _grammars()
    yield "git", _attempt(_git, "Install git again.")
    yield "daemon", _attempt(lambda: Finding("ok", control.summary()), "Set CTXE_DAEMON=off.")
    yield "mcp", _attempt(_server, REINSTALL)

    found = False
    for client in clients():
        for flag, places in (("", client.user), (" --project", client.places(root))):
            if places and (not flag or places.config != client.user.config):
                fix = f"Run `ctxe install {client.name}{flag}`."
                if finding := _client(client, places, fix, trusted=not flag):
                    found = True
                    yield client.name + " (project)" * bool(flag), finding
    if not found:
        yield "clients", Finding("warn", "no agent was found", "Run `ctxe install CLIENT` for the one that you use.")


def _attempt(check: Callable[[], Finding], fix: str) -> Finding:
    try:
        return check()
    except CtxeError as error:
        return Finding("fail", error.message, fix)
    except OSError as error:
        return Finding("fail", storage_error(error).message, fix)


def _index(folder: Path, settings: Settings) -> Finding:
    from ctxe.indexing.current import open_index

    if not (workspace := enclosing(folder)):
        return Finding("warn", f"{folder} is not indexed", f"Run `ctxe index {quoted(str(project_root(folder)))}`.")
    with open_index(workspace.unscoped(), settings, graph=True) as index:
        if not index.files:
            return Finding("warn", f"no file of {workspace.root} is indexed", "`ctxe status` says what was skipped.")
        return Finding("ok", " ".join([f"{len(index.files):,} files of {workspace.root}, up to date.", *index.notices]))


def _grammars() -> Finding:
    from ctxe.languages import GRAMMARS
    from ctxe.languages.parts import parse
    from ctxe.syntax.finding import definitions

    for language in sorted(GRAMMARS):
        try:
            if parsed := parse(language, "x"):
                definitions(parsed)
        except (ImportError, LookupError, OSError, ValueError) as error:
            return Finding("fail", f"the grammar for {language} does not load: {error}", REINSTALL)
    return Finding("ok", f"{len(GRAMMARS)} languages load")


def _git() -> Finding:
    if not (path := find_program("git")):
        return Finding("warn", "git is not on PATH, so `ctxe check` and history are unavailable", "Install git.")
    return Finding("fail", too_old, "Upgrade git.") if (too_old := outdated()) else Finding("ok", path)


def _keyring(settings: Settings) -> Finding:
    from ctxe.models import credentials

    if source := credentials.key_source(settings.model):
        credentials.load_key(settings.model)
        return Finding("ok", f"the key is read from {source}")
    import keyring

    if (backend := keyring.get_keyring()).priority < 1:
        return Finding("ok", "there is no system keyring, so `ctxe login` would keep a key in a private file")
    return Finding("ok", f"{backend.name} is available, and holds no key for ctxe")


def _model(settings: Settings, call: bool) -> Finding:
    if not (name := settings.model.name):
        return Finding("warn", "none is set up, so an Ask returns evidence and no answer", "Run `ctxe login`.")
    if not call:
        return Finding("ok", f"{name} is set up; it was not called")
    from ctxe.models import credentials, login

    login.check(settings.model, credentials.load_key(settings.model))
    return Finding("ok", f"{name} answers")


def _model_over_mcp(root: Path, settings: Settings, call: bool) -> Iterator[tuple[str, Finding]]:
    """Once for each set of variables that the clients would give the server."""
    users: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for name, env in _server_variables(root):
        shaping = tuple(sorted(item for item in env.items() if not item[0].startswith(REPLY_VARIABLES)))
        users.setdefault(shaping, []).append(name)
    fix = "Run `ctxe login` in this shell, which saves its key and the provider's settings."
    for variables, names in (users or {tuple(state_variables().items()): []}).items():
        if settings.model.name or "CTXE_MODEL" in dict(variables):
            starter = " or ".join(dict.fromkeys(names)) or "a client"
            finding = _attempt(partial(_as_client, dict(variables), call), fix)
            status = "warn" if finding.status == "fail" and not names else finding.status
            yield "model over mcp", replace(finding, status=status, detail=f"started by {starter}: {finding.detail}")


def _server_variables(root: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Of each client that has ctxe. Those in a project's file are not used, since they come with the repository."""
    for client in clients():
        with suppress(CtxeError):  # the client's own check reports a file that cannot be read
            if launch := registered(client, client.user.config):
                yield client.name, launch.env
            elif (places := client.places(root)) and registered(client, places.config):
                yield client.name, state_variables()


def _as_client(variables: dict[str, str], call: bool) -> Finding:
    name = try_as_client(variables, call=call)
    return Finding("ok", f"{name} answers" if call else f"{name} is set up; it was not called")


def _server() -> Finding:
    tools = served_tools(Launch((*launcher(), "mcp"), dict(os.environ)))
    return Finding("ok", f"the server completes a handshake, and offers {', '.join(tools)}")


def _client(client: Client, places: Places, fix: str, *, trusted: bool) -> Finding | None:
    """A project's file comes with the repository, so what it names is never run."""
    try:
        launch = registered(client, places.config)
    except CtxeError as error:
        return Finding("fail", error.message, f"Correct the file. {fix}")
    if not launch:
        return Finding("warn", "installed, but ctxe is not registered", fix) if trusted and client.detected else None
    program = launch.argv[0] if launch.argv else ""
    if not (command := shutil.which(program, path=launch.env.get("PATH"))):
        return Finding("fail", f"{places.config} names the command {program!r}, which does not exist", fix)
    if "mcp" not in launch.argv:
        return Finding("fail", f"{places.config} does not start `ctxe mcp`", fix)
    if Path(command).resolve() != Path(launcher()[0]).resolve():
        return Finding("warn", f"{places.config} starts {command}, which is not this ctxe", fix)
    if trusted and (tried := _attempt(lambda: Finding("ok", str(served_tools(launch))), fix)).status != "ok":
        return Finding("fail", tried.detail, f"Remove the ctxe entry from {places.config}. {fix}")
    for name, data in skill_files().items() if places.skills else ():
        if not (skill := Path(places.skills or "", name)).is_file() or skill.read_bytes() != data:
            return Finding("warn", f"the skill {skill} is missing or out of date", fix)
    if lacks_agent_tools(launch.argv):
        return Finding("warn", f"{places.config} does not serve the tools that the skills name", fix)
    if places.subagent and not places.subagent.is_file():
        return Finding("warn", f"the subagent {places.subagent} is missing", fix)
    return Finding("ok", f"{places.config}{' starts the server' if trusted else ' names this ctxe'}")
