"""`ctxe daemon`: the resident process that answers queries sooner."""

import click

from ctxe.cli.common import emit, json_option
from ctxe.daemon import control, standby
from ctxe.daemon.address import own_address, why_unused
from ctxe.system.errors import CtxeError


@click.group()
def daemon() -> None:
    """Show or stop the resident process that answers queries sooner. A query starts it, unless CTXE_DAEMON=off."""


@daemon.command()
@json_option
def status(as_json: bool) -> None:
    """Show whether the daemon is running."""
    own = own_address()
    pids = {address.base: address.running_pid() for address in control.running()}
    others = [pid for base, pid in pids.items() if base != own.base]
    data = {"running": own.base in pids, "pid": pids.get(own.base) or None, "other_installs": others}
    lines = [control.summary()]
    if others:
        lines.append(f"Other installs of ctxe have their own: process {', '.join(map(str, others))}.")
    emit(data | {"unused_because": why_unused() or None, "log": own.log}, "\n".join(lines), as_json)


@daemon.command()
@json_option
def stop(as_json: bool) -> None:
    """Stop the daemons of this CTXE_HOME. Queries under way finish in their callers, and Asks go on."""
    found, dismissed = control.running(), standby.dismiss()
    if left := [address.note for address in found if not control.kill(address)]:
        raise CtxeError(
            "BUSY",
            f"The daemon that holds {left[0]} cannot be stopped from here. Run this outside any sandbox, "
            "or leave it: it exits after ten idle minutes.",
        )
    emit({"stopped": len(found)}, "Stopped." if found or dismissed else "No daemon is running.", as_json)
