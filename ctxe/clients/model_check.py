"""Trying the model with only the variables that a client gives its server: model_check [--offline]."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping

from ctxe.config import load_settings
from ctxe.system.errors import CtxeError
from ctxe.system.processes import python_command

PATIENCE_S = 150
_PLACEHOLDER = re.compile(r"\$\{(?:env:)?(\w+)\}|\{env:(\w+)\}")  # a client fills these from its own environment


def try_as_client(entry: Mapping[str, str], *, call: bool) -> str:
    """The name of the model that a server with this entry's variables would use. A failure is raised."""
    from mcp.client.stdio import get_default_environment

    env = get_default_environment()
    for name, text in entry.items():
        env[name] = _PLACEHOLDER.sub(lambda found: os.environ.get(found[1] or found[2], ""), text)
    command = python_command(__name__) if call else python_command(__name__, "--offline")
    try:
        done = subprocess.run(command, env=env, input=b"", capture_output=True, timeout=PATIENCE_S)
    except subprocess.TimeoutExpired:
        raise CtxeError("MODEL_TIMEOUT", f"The model did not answer in {PATIENCE_S} s.") from None
    said = (done.stdout or done.stderr).decode(errors="replace").strip().rpartition("\n")[2]
    if done.returncode:
        raise CtxeError("MODEL_CHECK", said or f"The check ended with status {done.returncode}.")
    return said


def _try_here(*, call: bool) -> str:
    from ctxe.models import credentials, login

    model = load_settings().model
    if not model.name:
        raise CtxeError("NO_MODEL", "No model is set up without this shell's variables.")
    key = credentials.load_key(model)
    if call:
        login.check(model, key)
    return model.name


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(_try_here(call="--offline" not in sys.argv).encode())
    except CtxeError as error:
        sys.stdout.buffer.write(" ".join(error.message.split()).encode(errors="replace"))
        sys.exit(1)
