"""Links to a record's evidence on the git host, at the commit that the Ask saw."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from ctxe.analysis.history import text_at
from ctxe.records.record import Record
from ctxe.records.staleness import digest
from ctxe.roots.git import git
from ctxe.system.errors import CtxeError

# The user name and token that a remote may carry are matched only to be dropped.
_REMOTE = re.compile(
    r"(?:(?P<web>https?)://(?:[^/]*@)?(?P<web_host>[\w.-]+(?::\d+)?)/"
    r"|(?:ssh|git)://(?:[^/]*@)?(?P<ssh_host>[\w.-]+)(?::\d+)?/"
    r"|(?:[^/:]*@)?(?P<scp_host>[\w-]+\.[\w.-]+):/?)"
    r"(?P<project>[\w.~/-]+?)(?:\.git)?/?"
)
_LAYOUTS = {
    "github": "blob/{commit}/{path}?plain=1#L{first}-L{last}",
    "gitlab": "-/blob/{commit}/{path}?plain=1#L{first}-{last}",
    "bitbucket.org": "src/{commit}/{path}#lines-{first}:{last}",
    **dict.fromkeys(("codeberg", "gitea", "forgejo"), "src/commit/{commit}/{path}#L{first}-L{last}"),
    "sr.ht": "tree/{commit}/item/{path}#L{first}-{last}",
}


def link_template(remote: str) -> str | None:
    if not (parts := _REMOTE.fullmatch(remote)):
        return None
    host = parts["web_host"] or parts["ssh_host"] or parts["scp_host"]
    layout = next((layout for sign, layout in _LAYOUTS.items() if sign in host), None)
    return layout and f"{parts['web'] or 'https'}://{host}/{parts['project']}/{layout}"


def permalinks(root: Path, record: Record) -> dict[int, str]:
    """By chunk ID. Evidence that was uncommitted gets no link: the host would show other lines."""
    if not record.commit or not re.fullmatch("[0-9a-f]+", record.commit):
        return {}
    try:
        names = git(root, "remote").decode(errors="replace").split()
        name = "origin" if "origin" in names else names[0] if names else None
        template = name and link_template(git(root, "remote", "get-url", "--", name).decode(errors="replace").strip())
        prefix = git(root, "rev-parse", "--show-prefix").decode(errors="replace").removesuffix("\n")
    except CtxeError:
        return {}  # a record outlives its folder and its repository
    if not template:
        return {}
    committed, own = {}, [item for item in record.evidence if not item.origin]
    for path in {item.path for item in own}:
        with suppress(CtxeError):  # the commit does not hold the file
            committed[path] = text_at(root, record.commit, path).split("\n")
    return {
        item.chunk_id: (template if item.language in ("markdown", "rst") else template.replace("?plain=1", "")).format(
            commit=record.commit, path=quote(prefix + item.path), first=item.start_line, last=item.end_line
        )
        for item in own
        if digest("\n".join(committed.get(item.path, [])[item.start_line - 1 : item.end_line])) == item.digest
    }
