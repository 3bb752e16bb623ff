"""Models that a subscription pays for. litellm signs in with a device code, and keeps the token in a file."""

import os
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from ctxe.roots.workspace import config_home
from ctxe.system.disk import private_folder, write_atomically
from ctxe.system.errors import CtxeError


@dataclass(frozen=True)
class Subscription:
    provider: str  # litellm's name for it, which starts a model's name
    title: str
    example: str
    file_variable: str
    file_name: str

    @property
    def token_file(self) -> Path:
        """Where litellm keeps the token. Asking litellm would cost seconds of imports."""
        folder = os.environ.get(f"{self.provider.upper()}_TOKEN_DIR") or f"~/.config/litellm/{self.provider}"
        return Path(folder, os.environ.get(self.file_variable) or self.file_name).expanduser().absolute()

    @property
    def receipt(self) -> Path:
        """Names the token file that ctxe signed in with. Other programs that use litellm may have their own."""
        return config_home() / f"{self.provider}.login"


SUBSCRIPTIONS = (
    Subscription("chatgpt", "ChatGPT", "chatgpt/gpt-6-luna", "CHATGPT_AUTH_FILE", "auth.json"),
    Subscription(
        "github_copilot",
        "GitHub Copilot",
        "github_copilot/claude-haiku-latest",
        "GITHUB_COPILOT_ACCESS_TOKEN_FILE",
        "access-token",
    ),
)


def subscription_of(model: str | None) -> Subscription | None:
    return next((row for row in SUBSCRIPTIONS if (model or "").startswith(f"{row.provider}/")), None)


def sign_in(subscription: Subscription) -> None:
    """Show a device code on stderr and wait for it to be entered, unless there is a token already.

    litellm must have been loaded with load_litellm().
    """
    from litellm.llms.base_llm.chat.transformation import BaseLLMException

    file = subscription.token_file
    private_folder(file.parent)
    # An abandoned ChatGPT sign-in leaves only its time, and litellm would wait for it for minutes without a word.
    if file.exists() and file.read_bytes().startswith(b'{"device_code_requested_at"'):
        file.unlink()
    umask = os.umask(0o077)  # litellm creates the file with the default mode
    try:
        with redirect_stdout(sys.stderr):
            import_module(f"litellm.llms.{subscription.provider}.authenticator").Authenticator().get_access_token()
    except BaseLLMException as error:
        message = f"Signing in to {subscription.title} failed ({error.message}). Run `ctxe login` again."
        raise CtxeError("MODEL_AUTH", message) from None
    finally:
        os.umask(umask)
    file.chmod(0o600)  # an older file may be open to others; litellm keeps the mode when it renews a token
    private_folder(config_home())
    write_atomically(subscription.receipt, os.fsencode(file))


def forget_tokens(model: str | None) -> list[Path]:
    """Remove the tokens that ctxe signed in with, and that of the model in use. Returns the files removed."""
    removed = []
    for subscription in SUBSCRIPTIONS:
        files = {subscription.token_file} if subscription == subscription_of(model) else set()
        if subscription.receipt.exists():
            files.add(Path(os.fsdecode(subscription.receipt.read_bytes())))
        for file in sorted(files):
            if file.exists():
                file.unlink()
                removed.append(file)
        subscription.receipt.unlink(missing_ok=True)
    return removed
