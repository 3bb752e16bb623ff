"""Running a command line in the daemon, before anything slow has been imported here."""

import os
import sys

from ctxe.daemon import messages
from ctxe.daemon.client import hand_over

# These change something, or run for long. The daemon checks for itself that any other is a query.
NOT_QUERIES = frozenset(
    "ask records index status mcp login logout usage install uninstall doctor config workspaces daemon completion "
    "context exec notes drift overview".split()
)
_NEED_THIS_PROCESS = frozenset(("-", "-h", "--help"))  # for its stdin, or its terminal's width


def run_in_daemon(arguments: list[str]) -> int | None:
    """The command's exit status, or None if it has yet to be run."""
    if not arguments or arguments[0] in NOT_QUERIES or not arguments[0][:1].isalpha():
        return None
    if not _NEED_THIS_PROCESS.isdisjoint(arguments) or not (sys.stdout and sys.stderr):
        return None
    job = arguments, sys.stdout.isatty(), sys.stderr.isatty()
    try:
        if not (done := hand_over(messages.COMMAND, job, lambda text: _write(2, text))):
            return None
        status, output = done
        _write(1, output)
    except KeyboardInterrupt:
        _write(2, b"\nStopped.\n")
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        return 0
    except OSError:  # the output cannot be written, which the command reports as usual when it meets that too
        return None
    return int(status)


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
