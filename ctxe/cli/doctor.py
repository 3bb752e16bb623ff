"""`ctxe doctor`."""

from dataclasses import asdict
from pathlib import Path

import click

from ctxe.cli.common import emit, json_option
from ctxe.roots.workspace import existing_folder


@click.command()
@click.option("--workspace", metavar="PATH", help="The repository to check. Default: the current folder.")
@click.option("--offline", is_flag=True, help="Skip the small requests that test the model.")
@json_option
def doctor(workspace: str | None, offline: bool, as_json: bool) -> None:
    """Check the index, the grammars, the keyring, the model, the server and each client's config."""
    from ctxe.clients.checks import run_checks

    checks = []
    for name, finding in run_checks(existing_folder(workspace or Path.cwd()), call_model=not offline):
        checks.append({"name": name, **asdict(finding)})
        if not as_json:
            fix = f"\n{'':20}fix: {finding.fix}" if finding.fix else ""
            emit({}, f"{finding.status:<4} {name:<14} {finding.detail}{fix}", False)
    failed = [check["name"] for check in checks if check["status"] == "fail"]
    emit(
        {"ok": not failed, "checks": checks},
        f"Failed: {', '.join(failed)}." if failed else "Nothing is broken.",
        as_json,
    )
    if failed:
        raise SystemExit(1)
