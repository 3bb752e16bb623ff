"""What a caller attaches to a question: a log, test output, a response or a server's configuration.

A record lists its attachments. Their masked text is in files beside it, which are written once.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import xxhash
from msgspec.structs import replace

from ctxe.indexing.text import decode, split_lines
from ctxe.models import gate
from ctxe.query.logs.printout import Printout
from ctxe.records.record import Attachment, Record
from ctxe.records.screening import RULES
from ctxe.records.store import Records
from ctxe.roots.workspace import Workspace
from ctxe.system.errors import InvalidParams

MOST_BYTES, MOST_ATTACHMENTS, LONGEST_NAME = 10_000_000, 20, 100
# Colours, cursor movements and window titles, also as JSON spells them.
_TERMINAL_CODE = re.compile(
    r"(?:\x1b|\\u001[bB])(?:\[[0-?]*[ -/]*[@-~]|\([A-Z0-9])|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
)
_OVERWRITTEN = re.compile(r"^[^\n]*\r(?=[^\r\n])|\r", re.MULTILINE)  # a progress bar's earlier states
# In a citation these would be read as a chunk's ID, or not be read at all.
_UNCITABLE = re.compile(
    r"[\W\d]*|.* (?!.*\.\w+$).*|(?i:(?:chunk|id|source|ref|reference|evidence|cite|citation|see)s?)"
)


@dataclass(frozen=True)
class Given:
    """An attachment as it arrives."""

    name: str
    text: str

    @property
    def digest(self) -> str:
        """The same digest means the same masked text, so that is made and stored once."""
        return xxhash.xxh3_128_hexdigest(f"{RULES}\0{self.name}\0{self.text}".encode(errors="replace"))

    def masked(self) -> str:
        """Its lines keep the numbers that they have in an editor."""
        text = decode(_TERMINAL_CODE.sub("", self.text).encode(errors="replace"))
        if text is None:
            raise not_text(self.name)
        lines = split_lines(_OVERWRITTEN.sub("", text) if "\r" in text else text)
        return gate.attachment("\n".join(lines), self.name)


def accepted(attachments: Sequence[Given]) -> tuple[Given, ...]:
    """With names that can be cited. What cannot be taken is refused before any work is done."""
    if (size := sum(len(it.text.encode(errors="replace")) for it in attachments)) > MOST_BYTES:
        raise too_large(f"{size:,}")
    named = {}
    for given in attachments:
        if not given.name.strip() or not given.text.strip():
            problem = f"The attachment {given.name!r} is empty" if given.name.strip() else "An attachment has no name"
            raise InvalidParams(f"{problem}. Give its `name` and `text`, or leave it out.", argument="attachments")
        if (name := _citable(given.name)) in named:
            raise InvalidParams(f"Two attachments are named {name}. Rename one.", argument="attachments")
        named[name] = Given(name, given.text)
    return tuple(named.values())


def attach(record: Record, given: Sequence[Given], earlier: Record | None, records: Records) -> dict[str, str]:
    """List these in a new record, and those of the Ask that it goes on from. Returns their texts, by digest."""
    texts = {}
    for each in given:
        digest = each.digest
        texts[digest] = text = records.any_attachment(digest) or each.masked()
        record.attachments.append(Attachment(each.name, digest, text.count("\n") + 1, len(text.encode())))
    for listed in (it for it in (earlier.attachments if earlier else ()) if not record.has_attached(it.name)):
        size = listed.size + sum(it.size for it in record.attachments)
        if given and (size > MOST_BYTES or len(record.attachments) >= MOST_ATTACHMENTS):
            record.notices.append(f"The earlier attachment {listed.name} has no room beside these, and was left out.")
        elif earlier:
            texts[listed.digest] = records.attachment(earlier.record_id, listed)
            record.attachments.append(replace(listed, is_earlier=True))
    return texts


def opened(record: Record, workspace: Workspace) -> dict[str, Printout]:
    records = Records(workspace)
    return {it.name: Printout(it.name, records.attachment(record.record_id, it)) for it in record.attachments}


def hide_key(record: Record, workspace: Workspace, keys: Sequence[str]) -> None:
    """The caller does not open the keyring, so only the worker can find the model's own key in an attachment."""
    records = Records(workspace)
    for listed in record.attachments:
        text = records.attachment(record.record_id, listed)
        if (masked := gate.without_key(text, keys)) != text:
            records.rewrite_attachment(listed.digest, masked)


def too_large(size: str) -> InvalidParams:
    return InvalidParams(
        f"The attachments hold {size} bytes, and the limit is {MOST_BYTES:,} (10 MB) in all. "
        "Attach the part that matters, as from `tail` or `grep -C`.",
        argument="attachments",
    )


def not_text(name: str) -> InvalidParams:
    return InvalidParams(f"The attachment {name!r} is not text. Unpack it, or save it as text.", argument="attachments")


def _citable(name: str) -> str:
    name = re.sub(r"[^\w ./+-]+", "_", gate.words(name.strip().replace("\\", "/")))[-LONGEST_NAME:]
    name = re.sub(r"^(?:\.{0,2}/)+", "", name).strip()
    return f"{name or 'attachment'}.txt" if _UNCITABLE.fullmatch(name) else name
