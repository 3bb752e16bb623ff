"""ctxe login and ctxe logout"""

import os
import sys
from typing import Any
from urllib.parse import urlsplit

import click
from msgspec.structs import replace

from ctxe.cli.common import emit, json_option, note
from ctxe.config import load_settings, user_config_path
from ctxe.config.ask import SMALLEST_WINDOW, AskSettings, ModelSettings
from ctxe.models import credentials, subscriptions
from ctxe.system.disk import private_folder
from ctxe.system.errors import InvalidParams

# They describe one model, so none of them outlives a login.
MODEL_KEYS = ("name", "api_base", "context_tokens", "tool_calling")
# Names that follow the latest model of their family.
EXAMPLES = ("anthropic/claude-sonnet-latest", "openai/gpt-sol-latest", "gemini/gemini-flash-latest")


@click.command()
@click.option("--model", help=f"A litellm model name, such as {EXAMPLES[0]} or ollama_chat/qwen3.")
@click.option("--api-base", metavar="URL", help="The endpoint, for a local or OpenAI-compatible server.")
@click.option("--key-stdin", is_flag=True, help="Read the API key from stdin. It is also read when stdin is a pipe.")
@click.option("--context-tokens", type=click.IntRange(SMALLEST_WINDOW), help="The model's window, if litellm lacks it.")
@click.option("--tool-calling/--no-tool-calling", default=None, help="Whether the model has tool calling.")
@click.option("--no-keyring", is_flag=True, help="Keep the key in a private file, not in the system keyring.")
@json_option
def login(
    model: str | None,
    api_base: str | None,
    key_stdin: bool,
    context_tokens: int | None,
    tool_calling: bool | None,
    no_keyring: bool,
    as_json: bool,
) -> None:
    """Choose the model that Ask uses, and check it with one small call.

    With no options it asks. The key is never an argument, where other users could see it. Local servers need none.
    Given no key, it saves the one in the provider's variable, since clients start the server without it.
    A subscription needs none either: a model under chatgpt/ or github_copilot/ signs in with a code in your browser.
    Logging in is your consent: agents that have ctxe may then run Asks on this model without asking you each time.
    """
    from ctxe.models import variables
    from ctxe.models.login import check
    from ctxe.models.providers import Route, check_route, name_to_save

    if not model:
        if not sys.stdin.isatty():
            raise InvalidParams("Give --model, or run `ctxe login` in a terminal.")
        model, api_base = _ask_for_model(api_base)
    api_base = _endpoint(api_base)
    subscription = None if key_stdin else subscriptions.subscription_of(model.strip())
    key = "" if subscription else _read_key(required=key_stdin)
    name = name_to_save(model.strip(), api_base)
    chosen = {
        "name": name,
        "api_base": api_base,
        "context_tokens": context_tokens,
        "tool_calling": tool_calling,
    }
    settings = replace(load_settings().model, **chosen)
    if subscription:
        check_route(Route(name, api_base), None)
        subscriptions.sign_in(subscription)
    variable, stored = "", None
    if not key and not subscription:
        variable, key, stored = _key_at_hand(settings)
    found = variables.as_at_login(name, credentials.saved_settings(settings) if stored else None, key_is_stored=True)
    found = _for_endpoint(found, api_base) if api_base else found
    note(f"Checking {name}{''.join(f' at {source}' for source in variables.endpoints(found))}...")
    chosen["name"] = check(settings, key or stored, found).name
    settings = replace(settings, **chosen)
    lines = _about_the_window(settings, key or stored)
    if variable:
        lines.append(f"The key was copied from {variable}. If it changes, give the new one to `ctxe login`.")
    if key:
        lines.append(_store(settings, key, no_keyring))
    elif subscription:
        lines.append(f"Your {subscription.title} token is in {subscription.token_file}, which only you can read.")
    elif not stored and not api_base and (secrets := variables.secrets_in_environment(name)):
        lines.append(f"Not saved: {', '.join(secrets)}. `ctxe doctor` shows whether a client can do without.")
    if found:
        lines.append(f"Saved with the login: {', '.join(sorted(found))}.")
    lines += _consent(load_settings().ask)
    credentials.save_settings(settings, found)
    _save(chosen)
    _mention_overrides()
    data = {"model": settings.name, "api_base": api_base, "key": credentials.key_source(settings)}
    emit(data, "\n".join(lines), as_json)


def _for_endpoint(found: dict[str, str], api_base: str) -> dict[str, str]:
    """A variable that names the same endpoint lets a cloud's sign-in go there."""
    from ctxe.models.variables import endpoints

    others = {key for key, url in endpoints(found).items() if url.rstrip("/") != api_base.rstrip("/")}
    return {key: value for key, value in found.items() if key not in others}


def _about_the_window(settings: ModelSettings, key: str | None) -> list[str]:
    from ctxe.models.chat import ChatModel

    ready = ChatModel(settings, key)
    lines = [f"Ask now uses {settings.name}, with a window of {ready.window:,} tokens."]
    if ready.window_is_a_guess:
        lines.append("That is a guess. Give the model's own as --context-tokens.")
    elif ready.taken_for and not settings.context_tokens:
        lines.append(f"litellm does not know it yet, so it is taken to be like {ready.taken_for}.")
    return lines


def _store(settings: ModelSettings, key: str, no_keyring: bool) -> str:
    """Save the key, and say where it is."""
    if not (file := credentials.store_key(settings, key, use_keyring=not no_keyring)):
        return "The key is in the system keyring."
    why = "" if no_keyring else "There is no system keyring here. "
    return f"{why}The key is in {file}, which only you can read."


@click.command()
@json_option
def logout(as_json: bool) -> None:
    """Forget the model, every stored key and the subscriptions' tokens. Ask then gives reading guides."""
    removed = credentials.forget_keys()
    tokens = subscriptions.forget_tokens(_saved_model())
    if user_config_path().exists():
        _save({})
    _mention_overrides()
    lines = [f"No model is set up now. Stored keys removed: {removed}.", *(f"Removed {file}." for file in tokens)]
    emit({"keys_removed": removed, "tokens_removed": list(map(str, tokens))}, "\n".join(lines), as_json)


def _consent(ask: AskSettings) -> list[str]:
    """`ctxe install` lets agents call ask_context with no prompt, so this is where the user agrees to the cost."""
    caps = [f"${ask.daily_cost_usd:g} (ask.daily_cost_usd)"] if ask.daily_cost_usd else []
    caps += [f"{ask.daily_tokens:,} tokens (ask.daily_tokens)"] if ask.daily_tokens else []
    no_cap = "There is no daily cap: set one with `ctxe config set ask.daily_cost_usd 5`, or ask.daily_tokens."
    return [
        "This login is your consent: agents that have ctxe may now spend on this model without asking you.",
        f"The daily cap is {' or '.join(caps)}." if caps else no_cap,
        "`ctxe usage` shows what was spent, and `ctxe logout` ends it.",
    ]


def _key_at_hand(settings: ModelSettings) -> tuple[str, str, str | None]:
    """The key that an Ask would use: a variable and its value, or else the stored one."""
    from ctxe.models.providers import key_in_environment

    is_for_another = os.environ.get("CTXE_MODEL") and (
        credentials.account(load_settings().model) != credentials.account(settings)
    )
    if credentials.overriding_key() and not is_for_another:
        return credentials.KEY_VARIABLE, credentials.overriding_key(), None
    if stored := credentials.stored_key(settings):
        return "", "", stored
    variable, key = key_in_environment(settings.name or "", settings.api_base) or ("", "")
    return variable, key, None


def _saved_model() -> str:
    """Read from the file itself: logging out must work while another setting is invalid."""
    from ctxe.clients.edits import Edits, parse, section

    path = user_config_path()
    return str(section(path, parse(path, Edits().read(path) or b""), "model", {}).get("name", ""))


def _ask_for_model(api_base: str | None) -> tuple[str, str | None]:
    note(f"With an API key:     {', '.join(EXAMPLES)}, ...")
    note(f"With a subscription: {', '.join(row.example for row in subscriptions.SUBSCRIPTIONS)}, ...")
    note("On this machine:     ollama_chat/qwen3, ...")
    model = click.prompt("Model", err=True)
    if not api_base and not subscriptions.subscription_of(model.strip()):
        api_base = click.prompt("Endpoint (empty for the provider's own)", "", show_default=False, err=True)
    return model, api_base


def _endpoint(given: str | None) -> str | None:
    if not (url := (given or "").strip().rstrip("/").removesuffix("/chat/completions")):
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.password:
        raise InvalidParams("The endpoint holds a password, which would be saved in the clear. Give it as the key.")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InvalidParams(f"The endpoint {url!r} is not a URL. Give one such as http://localhost:8080/v1.")
    return url


def _read_key(*, required: bool) -> str:
    if sys.stdin.isatty():
        key = click.prompt("API key (empty for none)", "", hide_input=True, show_default=False, err=True)
    else:
        key = sys.stdin.readline(10_000)
    if not (key := str(key).strip()) and required:
        raise InvalidParams("--key-stdin was given, but stdin held no key. Pipe the key in.")
    if not key.isascii() or not key.isprintable():
        raise InvalidParams("The key holds characters that no API key has. Copy it again.")
    return key


def _save(chosen: dict[str, Any]) -> None:
    from ctxe.clients.edits import Edits, section

    def change(document: dict[str, Any]) -> None:
        table = section(path, document, "model", {})
        for name in MODEL_KEYS:
            if chosen.get(name) is not None:
                table[name] = chosen[name]
            elif name in table:
                del table[name]

    path, edits = user_config_path(), Edits()
    edits.change(path, change)
    private_folder(path.parent)
    edits.apply()


def _mention_overrides() -> None:
    for name in ("CTXE_MODEL", "CTXE_API_BASE", credentials.KEY_VARIABLE):
        if os.environ.get(name):
            note(f"{name} is set, and overrides the login.")
