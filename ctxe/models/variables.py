"""A provider's settings in the environment. A login saves them, since clients start the server without them."""

import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ctxe.models.providers import provider_of

_ENDPOINT = re.compile(r"_(BASE|URL|ENDPOINT)$")
_SETTING = re.compile(
    r"_(VERSION|REGION|LOCATION|PROFILE|PROJECT|ORG|ORGANIZATION|ACCOUNT|DIR|FILE|APPLICATION_CREDENTIALS)(_NAME|_ID)?$"
)
_SECRET = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|JWT|CREDENTIALS)$")
_ACCOUNT = re.compile(r"_(ORG|ORGANIZATION|PROJECT|WORKSPACE|ACCOUNT|TENANT)(_NAME|_ID)?$|_HEADERS$")
_ALIASES = {"fireworks": ("FIREWORKS_",), "huggingface": ("HF_",), "openrouter": ("OR_",)}
_ONE_CALL = threading.RLock()


def settings_in_environment(name: str) -> dict[str, str]:
    """Such as AZURE_API_BASE or AWS_REGION. Never a secret."""
    return {key: value for key, value in _variables(name).items() if _ENDPOINT.search(key) or _SETTING.search(key)}


def secrets_in_environment(name: str) -> list[str]:
    return sorted(key for key in _variables(name) if _SECRET.search(key) and not _SETTING.search(key))


def endpoints(variables: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in variables.items() if _ENDPOINT.search(key)}


def without_endpoints(variables: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in variables.items() if not _ENDPOINT.search(key)}


def as_at_login(name: str, saved: Mapping[str, str] | None, *, key_is_stored: bool) -> dict[str, str]:
    """The settings for a call. Today's win, but a stored key goes only where it went at its login."""
    today = settings_in_environment(name)
    if saved is None:
        return today
    return {**saved, **(without_endpoints(today) if key_is_stored else today)}


@contextmanager
def in_force(name: str, settings: Mapping[str, str]) -> Iterator[None]:
    """Make these the provider's settings. It changes the whole process, so it is not for a server."""
    before = settings_in_environment(name)
    _swap(before, settings)
    try:
        yield
    finally:
        _swap(settings, before)


@contextmanager
def only_for(name: str, endpoint: str | None) -> Iterator[None]:
    """Hide the variables that name an account elsewhere, since libraries add them to any request by themselves.

    OpenAI's library serves many providers, so its variables are hidden from all the others.
    """
    provider = provider_of(name)
    is_elsewhere = bool(endpoint) and not provider.owns(endpoint or "") and not provider.is_a_cloud
    prefixes = (*provider.prefixes, *_ALIASES.get(provider.family, ())) if is_elsewhere else ()
    prefixes += () if provider.family == "openai" else ("OPENAI_",)
    with _ONE_CALL:  # a server embeds its queries in threads
        hidden = {
            key: value
            for key, value in os.environ.items()
            if key.startswith(prefixes) and (_ACCOUNT.search(key) or _SECRET.search(key))
        }
        _swap(hidden, {})
        try:
            yield
        finally:
            _swap({}, hidden)


def _swap(old: Mapping[str, str], new: Mapping[str, str]) -> None:
    for key in old.keys() - new.keys():
        del os.environ[key]
    os.environ.update(new)


def _variables(name: str) -> dict[str, str]:
    prefixes = provider_of(name).prefixes
    return {key: value for key, value in os.environ.items() if key.startswith(prefixes) and value}
