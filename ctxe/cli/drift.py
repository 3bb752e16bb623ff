"""ctxe drift"""

import os
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from ctxe.cli.common import current_folder, emit, find_workspace, json_option, workspace_option
from ctxe.config import load_settings
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import InvalidParams
from ctxe.system.terminal import one_line

if TYPE_CHECKING:
    from ctxe.drift.findings import Finding


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--base", metavar="REVISION", help="Only what the change since the merge base with this revision caused.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github"]),
    help="github gives annotations for a pull request, and is the default in GitHub Actions.",
)
@click.option("--index", "may_index", is_flag=True, help="Build the index first, if there is none.")
@workspace_option
@json_option
def drift(
    paths: tuple[str, ...], base: str | None, form: str | None, may_index: bool, workspace: str | None, as_json: bool
) -> int:
    """Find what the docs, the instructions for agents and the notes say that the code has lost or changed.

    It uses no model, and exits with 1 if it finds any. Each PATH is a page, or a folder of them.
    """
    from ctxe.analysis.changes import uncommitted
    from ctxe.cli.index import index_if_new
    from ctxe.drift.findings import Since, drift_in, pages_under
    from ctxe.drift.notes import drift_in_notes
    from ctxe.indexing.current import open_index
    from ctxe.roots.git import merge_base
    from ctxe.tools.navigate.shared import counted

    if may_index:
        index_if_new(workspace)
    scoped = find_workspace(workspace)
    whole, settings = scoped.unscoped(), load_settings(scoped.root)  # prose may name code anywhere
    wanted = [_from_the_root(scoped, path) for path in paths] or [scoped.scope] * bool(scoped.scope)
    with open_index(whole, settings, graph=True, thorough=True) as index:
        commit = merge_base(whole.root, base) if base else None
        since = Since(commit, uncommitted(index, commit)) if commit else None
        pages = pages_under(index, wanted)
        found = drift_in(index, pages, since)
    in_notes, notes = drift_in_notes(whole, settings, wanted, since.changes if since else None)
    if paths and not (pages or notes):
        raise InvalidParams(f"There is no page of docs and no note at {', '.join(paths)}. Changelogs are not checked.")
    found += in_notes
    checked = f"{counted(len(pages), 'page')} and {counted(notes, 'note')}" + (f", since {base}" if base else "")
    lines = [line for finding in found for line in _lines(finding)]
    if (form or ("github" if os.environ.get("GITHUB_ACTIONS") == "true" else "text")) == "github":
        lines = _annotations(found, whole)
    verdict = f"{counted(len(found), 'finding')} in {checked}." if found else f"No drift found in {checked}."
    lines += [verdict if pages or notes else "There is no page of docs and no note to check.", *whole.notices]
    data = {"findings": list(map(asdict, found)), "pages": len(pages), "notes": notes, "notices": whole.notices}
    emit(data, "\n".join(lines), as_json)
    return 1 if found else 0


def _from_the_root(workspace: Workspace, given: str) -> str:
    """A path is taken from the current folder, as a shell completes it, and else from the root."""
    here = current_folder() / given
    path = workspace.relative(str(here) if os.path.lexists(here) else given)
    if not os.path.lexists(workspace.root / path):
        raise InvalidParams(f"{given} does not exist. Give a page of docs, or a folder of them.", path=given)
    return path


def _lines(finding: "Finding") -> list[str]:
    return [one_line(str(finding), 1000), *(f"    | {one_line(line)}" for line in finding.diff.split("\n") if line)]


def _annotations(found: "list[Finding]", workspace: Workspace) -> list[str]:
    from ctxe.analysis.repositories import Repository
    from ctxe.roots.git import in_repository

    def escaped(text: str, also: str = "") -> str:
        return "".join(f"%{ord(letter):02X}" if letter in f"%\r\n{also}" else letter for letter in text)

    top = Repository(workspace.root).place if in_repository(workspace.root) else ""
    return [
        f"::error file={escaped(top + it.path, ':,')},line={it.line},title=ctxe drift::"
        + escaped(f"{it.message()}\n{it.diff}".rstrip())
        for it in found
    ]
