"""Commits and their hunks, read from what `git log --patch` prints."""

import codecs
import re
from dataclasses import dataclass

from ctxe.indexing.skips import skipped_by_content
from ctxe.models import gate

# Each commit starts with a NUL, which no message or text hunk can hold, and its message ends with one.
FORMAT = "--format=%x00%H %as %an%n%B%x00"
_SIDE = re.compile(r'^(?:---|\+\+\+|rename from|rename to) (?:"(.*)"|(.*?))\t?$', re.MULTILINE)
_HUNK = re.compile(r"^(?=@@ -\d)", re.MULTILINE)


@dataclass(frozen=True)
class Patch:
    """What happened to one file. A path is empty on the side where the file does not exist."""

    old_path: str
    new_path: str
    hunks: list[str]  # each starts with its @@ line

    @property
    def path(self) -> str:
        return self.new_path or self.old_path

    @property
    def status(self) -> str:
        if not self.old_path:
            return "added"
        if not self.new_path:
            return "deleted"
        return "changed" if self.old_path == self.new_path else f"renamed from {self.old_path}"


@dataclass(frozen=True)
class Commit:
    id: str
    date: str
    author: str
    message: str
    patches: list[Patch]

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def read_log(output: bytes) -> list[Commit]:
    fields = output.decode(errors="replace").replace("\r\n", "\n").split("\0")[1:]
    commits = []
    for head, diff in zip(fields[::2], fields[1::2], strict=False):
        first_line, _, message = head.partition("\n")
        commit_id, date, author = first_line.split(" ", 2)
        patches = [_patch(text) for text in re.split(r"^diff --git .*\n", diff, flags=re.MULTILINE)[1:]]
        commits.append(Commit(commit_id, date, author, message.strip(), [it for it in patches if it.path]))
    return commits


def masked(hunk: str, path: str) -> str:
    """With its signs set aside, so that a secret is known by the same shape as in a file."""
    lines = hunk.split("\n")
    source = "\n".join(line[1:] for line in lines)
    if skipped_by_content(source, lines, is_code=False):
        return f"{lines[0].partition(' @@')[0]} @@ (not shown: a private key, or minified text)"
    return "\n".join(
        line[:1] + text for line, text in zip(lines, gate.file_text(source, path).split("\n"), strict=True)
    )


def _patch(text: str) -> Patch:
    """A binary file, or a change of mode alone, has no paths here."""
    header, *hunks = _HUNK.split(text)
    paths = [_unquoted(quoted) if quoted else plain for quoted, plain in _SIDE.findall(header)[-2:]] or ["", ""]
    if "\n+++ " in f"\n{header}":
        paths = ["" if path == "/dev/null" else path[2:] for path in paths]
    return Patch(paths[0], paths[1], [hunk.rstrip("\n") for hunk in hunks])


def _unquoted(text: str) -> str:
    return codecs.decode(text.encode(), "unicode_escape").encode("latin-1").decode(errors="replace")
