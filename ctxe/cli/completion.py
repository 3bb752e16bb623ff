"""`ctxe completion`."""

import os
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from ctxe.system.errors import InvalidParams


@click.command()
@click.argument("shell", required=False)
@click.pass_context
def completion(context: click.Context, shell: str | None) -> None:
    """Print the completion script for bash, zsh or fish. Default: the shell in $SHELL.

    \b
    bash:  eval "$(ctxe completion bash)"    in ~/.bashrc
    zsh:   eval "$(ctxe completion zsh)"     in ~/.zshrc
    fish:  ctxe completion fish > ~/.config/fish/completions/ctxe.fish
    """  # fmt: skip
    shell = shell or Path(os.environ.get("SHELL", "")).stem
    if not (script := get_completion_class(shell)):
        raise InvalidParams(f"There is no completion for the shell {shell!r}. Name bash, zsh or fish.")
    click.echo(script(context.find_root().command, {}, "ctxe", "_CTXE_COMPLETE").source())
