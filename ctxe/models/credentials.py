"""Where API keys are kept: the system keyring, or a file that only its owner can read.

A key belongs to one endpoint or provider, so changing the endpoint never sends it somewhere new.
"""

import os
import re
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote, unquote

import msgspec
from msgspec.structs import replace

from ctxe.config.ask import ModelSettings
from ctxe.models.subscriptions import subscription_of
from ctxe.roots.workspace import config_home
from ctxe.system.disk import private_folder, write_atomically
from ctxe.system.errors import CtxeError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "ctxe"
KEY_VARIABLE = "CTXE_API_KEY"
KEYRING_PATIENCE_S = 5.0
NO_KEYRING = "NO_KEYRING"
BUS_VARIABLE = "DBUS_SESSION_BUS_ADDRESS"
RUNTIME_FOLDERS = Path("/run/user")

Result = TypeVar("Result")


class _Logins(msgspec.Struct):
    """What logins found in their environment, beside keys."""

    settings: dict[str, dict[str, str]] = {}  # the provider's variables, for each account
    bus: str = ""  # where the keyring was


def credentials_path() -> Path:
    return config_home() / "credentials.json"


def account(model: ModelSettings) -> str:
    if model.api_base:
        return model.api_base.rstrip("/")
    return (model.name or "").partition("/")[0]


def key_source(model: ModelSettings) -> str | None:
    """Where the model's key would come from. It never opens the keyring."""
    if os.environ.get(KEY_VARIABLE):
        return KEY_VARIABLE
    if account(model) not in (entries := _entries()):
        subscription = subscription_of(model.name)
        return str(subscription.token_file) if subscription and subscription.token_file.exists() else None
    return "the system keyring" if entries[account(model)] is None else str(credentials_path())


def load_key(model: ModelSettings) -> str | None:
    return overriding_key() or stored_key(model)


def overriding_key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def stored_key(model: ModelSettings) -> str | None:
    if (name := account(model)) not in (entries := _entries()):
        return None
    if in_file := entries[name]:
        return in_file
    _find_bus()
    if key := _in_keyring(lambda: _keyring().get_password(SERVICE, name)) or "":
        return key
    raise CtxeError("KEYRING", f"The system keyring no longer has the key for {name}. Run `ctxe login` again.")


def store_key(model: ModelSettings, key: str, *, use_keyring: bool = True) -> Path | None:
    """Keep the key. Returns the file that holds it, or None if the keyring does."""
    name = account(model)
    if use_keyring:
        try:
            _in_keyring(lambda: _keyring().set_password(SERVICE, name, key))
            # The null backend accepts anything and keeps nothing.
            use_keyring = _in_keyring(lambda: _keyring().get_password(SERVICE, name)) == key
        except CtxeError as error:
            if error.code != NO_KEYRING:
                raise
            use_keyring = False
    private_folder(config_home())
    write_atomically(credentials_path(), msgspec.json.encode(_entries() | {name: None if use_keyring else key}))
    if use_keyring:
        _write(replace(_logins(), bus=os.environ.get(BUS_VARIABLE, "")))
    return None if use_keyring else credentials_path()


def saved_settings(model: ModelSettings) -> dict[str, str] | None:
    """The provider's variables at the login. None if it was made before they were saved."""
    return _logins().settings.get(account(model))


def save_settings(model: ModelSettings, variables: Mapping[str, str]) -> None:
    logins = _logins()
    logins.settings[account(model)] = dict(variables)
    _write(logins)


def forget_keys() -> int:
    """Remove every stored key, and say how many there were."""
    entries = _entries()

    def remove() -> None:
        for name, key in entries.items():
            if key is None and _keyring().get_password(SERVICE, name) is not None:
                _keyring().delete_password(SERVICE, name)

    if None in entries.values():
        _find_bus()
        _in_keyring(remove)
    credentials_path().unlink(missing_ok=True)
    _logins_path().unlink(missing_ok=True)
    return len(entries)


def _entries() -> dict[str, str | None]:
    """Each account's key, or None where the keyring has it."""
    return _read(credentials_path(), dict[str, str | None])


def _logins_path() -> Path:
    return config_home() / "logins.json"


def _logins() -> _Logins:
    return _read(_logins_path(), _Logins)


def _read(path: Path, shape: type[Result]) -> Result:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except FileNotFoundError:
        return shape()
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise CtxeError("INVALID_CONFIG", f"{path} is damaged. Delete it, and run `ctxe login`.") from None


def _write(logins: _Logins) -> None:
    private_folder(config_home())
    write_atomically(_logins_path(), msgspec.json.encode(logins))


def _find_bus() -> None:
    """Clients do not say where the session's bus is. It is where the login found it, or at the usual place."""
    if sys.platform in ("darwin", "win32") or os.environ.get(BUS_VARIABLE):
        return
    at_login = _logins().bus
    socket = re.search(r"\bpath=([^,;]+)", at_login)
    usual = Path(os.environ.get("XDG_RUNTIME_DIR") or RUNTIME_FOLDERS / str(os.getuid()), "bus")
    if socket and os.path.exists(unquote(socket[1])):
        os.environ[BUS_VARIABLE] = at_login
    elif os.path.exists(usual):
        os.environ[BUS_VARIABLE] = f"unix:path={quote(str(usual))}"
    elif at_login and not socket:  # an abstract socket, which has no file
        os.environ[BUS_VARIABLE] = at_login


def _keyring() -> "KeyringBackend":
    import keyring

    return keyring.get_keyring()


def _in_keyring(work: Callable[[], Result]) -> Result:
    """A locked keyring can wait for ever on a prompt that nobody sees, so it gets a thread that can be abandoned."""
    from keyring.errors import NoKeyringError

    outcome: Future[Result] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:  # noqa: BLE001  each backend raises its own platform's errors
            outcome.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    fix = f"Unlock it and try again, set {KEY_VARIABLE}, or run `ctxe login --no-keyring`."
    try:
        error = outcome.exception(KEYRING_PATIENCE_S)
    except TimeoutError:
        raise CtxeError("KEYRING", f"The system keyring did not answer in {KEYRING_PATIENCE_S:g} s. {fix}") from None
    if isinstance(error, NoKeyringError):
        fix = f"Set {KEY_VARIABLE}, or give the key to `ctxe login --no-keyring`."
        raise CtxeError(NO_KEYRING, f"No system keyring can be reached from here. {fix}") from error
    if error:
        raise CtxeError("KEYRING", f"The system keyring refused ({type(error).__name__}: {error}). {fix}") from error
    return outcome.result()
