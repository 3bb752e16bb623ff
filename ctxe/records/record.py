"""The record format. records/record.schema.json is generated from these types.

A record is the whole state of an Ask: the next prompt is a function of it, which is what makes resuming exact.
"""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Final, Literal

import msgspec

from ctxe.config.ask import Effort

# The newest. A record carries the oldest format that can hold it: 2 is for mode "checked", and for origins.
FORMAT = 2
ATTACHMENT: Final = "attachment"  # the kind and the origin of evidence from one
SERVES = "serves "  # begins the reason for a handler that was found by its route
WORKING_TREE = "..working tree"  # ends the revision of a diff whose new side is the files as they were

Kind = Literal["ask", "context"]
Status = Literal["queued", "running", "completed", "interrupted", "failed", "cancelled"]
Mode = Literal["model", "evidence_only", "checked"]
Step = Literal["plan", "choose", "act"]
GoalState = Literal["open", "answered", "absent"]
# Proved and refuted are the index's word, supported and contradicted the second reader's. Matched means only that the
# sentence's names, numbers and quotations are in its lines. Unverified means that they are not, or that it cites none.
Verdict = Literal["proved", "supported", "matched", "refuted", "contradicted", "unverified"]
FAILED = ("refuted", "contradicted", "unverified")
UNDER_WAY = ("queued", "running")


class Tokens(msgspec.Struct, frozen=True):
    """Tokens as the provider counted them. The cached ones are part of the input."""

    input: int = 0
    output: int = 0
    cached: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.input + other.input, self.output + other.output, self.cached + other.cached)

    @property
    def total(self) -> int:
        return self.input + self.output


class Evidence(msgspec.Struct, frozen=True, kw_only=True):
    """A chunk as it was when the Ask found it."""

    chunk_id: int
    path: str
    start_line: int
    end_line: int
    symbol: str
    kind: str = ""
    language: str = "text"
    signature: str = ""
    content: str  # with keys and tokens masked
    digest: str  # of the text before masking
    reason: str = ""
    direct: bool = False  # the scout ranked it as central, or the model asked for it by name
    round: int = 0  # 0 is the scout
    shown: tuple[tuple[int, int], ...] = ()  # the line ranges that reached the model
    origin: dict[str, str] | None = None  # by "revision", "package", "root" or "attachment". None is the working tree.
    file: str = ""  # for a package or a root: the absolute path that it was read from

    @property
    def origin_label(self) -> str:
        """Such as "package flask 3.1.0". It names a root by its folder alone, since exports are for sending."""
        labels = (f"{kind} {Path(name).name if kind == 'root' else name}" for kind, name in (self.origin or {}).items())
        return ", ".join(labels)

    def shown_lines(self) -> list[int]:
        return [line for start, end in self.shown for line in range(start, end + 1)]


class Passage(msgspec.Struct, frozen=True, omit_defaults=True):
    """Lines of one piece of evidence, to put before the model. Without lines it is only named."""

    chunk_id: int
    spans: tuple[tuple[int, int], ...] = ()
    note: str = ""
    is_window: bool = False  # the lines that it leaves out are marked


class Action(msgspec.Struct, frozen=True):
    """One thing that the model asked for, and what came of it."""

    name: str
    arguments: dict[str, Any]
    result: str = ""
    passages: tuple[Passage, ...] = ()
    failed: bool = False


class Goal(msgspec.Struct, frozen=True):
    """One part of the question. Its finding is the cited note that outlasts the code in the prompt."""

    part: str
    state: GoalState = "open"
    finding: str = ""
    id: str = ""  # P1, P2 and so on
    facets: tuple[str, ...] = ()
    needs_run: bool = False  # the code predicts something, and the answer says how a run would confirm it


class Round(msgspec.Struct, frozen=True):
    """One request for actions."""

    number: int
    actions: tuple[Action, ...]
    goals: tuple[Goal, ...] = ()  # as they stood after it
    tokens: Tokens = Tokens()
    cost_usd: float | None = None
    elapsed_s: float = 0.0  # since the Ask began
    step: Step = "act"
    reasoning: str = ""  # the model's, kept only where its provider wants it back


class Unsupported(msgspec.Struct, frozen=True, omit_defaults=True):
    """A sentence of the answer that failed the check, and the names, quotations or places in question."""

    sentence: str
    terms: tuple[str, ...]
    problem: str = ""  # as the answer's mark says it
    advice: str = ""  # how the writer of a draft can mend it


class Claim(msgspec.Struct, frozen=True, omit_defaults=True):
    """A sentence of the answer that says something about the code, and how far it was checked."""

    sentence: str
    verdict: Verdict
    basis: str = ""  # the index's reason with its place, or the line that the second reader quoted
    lines: tuple[Passage, ...] = ()  # that it rests on. With none, it rests on all that was shown of what it cites.


class Tally(msgspec.Struct, frozen=True):
    """How many of an answer's sentences have each verdict."""

    proved: int
    supported: int
    matched: int
    failed: int

    def __str__(self) -> str:
        return (
            f"{self.proved} proved by the index, {self.supported} supported by a second reader, "
            f"{self.matched} only matched by their words" + (f", {self.failed} failed" if self.failed else "")
        )


class Absence(msgspec.Struct, frozen=True):
    """A search that the answer cites, and that found nothing."""

    pattern: str
    path: str = ""


class Failure(msgspec.Struct, frozen=True):
    """Why a record failed."""

    code: str
    message: str


class Earlier(msgspec.Struct, frozen=True):
    """The Ask that this one follows up."""

    record_id: int
    query: str
    answer: str
    chunk_ids: tuple[int, ...]
    awaiting: tuple[Goal, ...] = ()  # its parts that need a run


class Attachment(msgspec.Struct, frozen=True, omit_defaults=True):
    """A text that came with the question. It is kept in a file beside the record."""

    name: str
    digest: str
    lines: int
    size: int  # in bytes
    gist: str = ""  # its few most telling lines
    is_earlier: bool = False  # it came with the Ask that this one follows up


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Record(msgspec.Struct, kw_only=True):
    """One Ask, or one saved context. Only the holder of the record's lock changes it."""

    format: Literal[1, 2] = 1
    record_id: int = 0
    kind: Kind = "ask"
    status: Status = "queued"
    query: str
    created: str = msgspec.field(default_factory=now)
    updated: str = msgspec.field(default_factory=now)
    scope: str = ""
    commit: str | None = None  # HEAD when the Ask began
    fingerprint: str = ""  # of the indexed content in scope; empty until the scout has run
    heads: str = ""  # a digest of where git's branches stood, in this root and those of `also`
    masking: int = 0  # the edition of the rules that it was masked by

    mode: Mode = "model"
    effort: Effort = "min"
    response_language: str | None = None
    follow_up: Earlier | None = None
    base: str | None = None  # the question is about the change from the merge base with this revision
    also: list[str] = []  # other roots
    attachments: list[Attachment] = []
    facets: list[str] = []  # the caller's, or else those of the plan
    model: str | None = None
    note: str = ""  # the path of the note that is its answer
    second_reader: bool | None = None  # as the caller asked; None leaves it to the settings

    answer: str = ""
    cited: list[int] = []  # the citations that stand in the answer, in order
    rejected: list[int] = []
    unsupported: list[Unsupported] = []
    absences: list[Absence] = []
    claims: list[Claim] = []
    repaired: bool = False
    limit: str | None = None  # what cut the investigation short
    error: Failure | None = None
    notices: list[str] = []

    activity: str = ""  # what is going on now, for progress displays
    layout: str = ""  # the small map of the workspace
    scouted: list[int] = []  # the scout's leads, best first
    briefing: list[Action] = []  # what the scout brought from beyond the index
    packages: list[str] = []  # a few targets in installed packages, which the likeliest code calls
    parts: list[Goal] = []  # as planned, and at the end as the answer left them
    opening: list[Passage] = []  # for a question of many parts: each part's likeliest code,
    menu: str = ""  # and the names of the rest
    inquiries: list["Record"] = []  # while groups of parts are investigated side by side
    siblings: int = 1  # of an inquiry: how many there are
    rounds: list[Round] = []
    condensed: int = 0  # this many action rounds are in the prompt as notes only
    draft: str = ""  # the answer before it was checked
    cut_off: bool = False  # the model ran out of output tokens in the draft
    tokens: Tokens = Tokens()
    cost_usd: float | None = None
    elapsed_s: float = 0.0

    evidence: list[Evidence] = []  # in the order found
    manifest: dict[str, Any] | None = None  # of a record of kind "context"

    @property
    def goals(self) -> tuple[Goal, ...]:
        noted = self.rounds[-1].goals if self.rounds else ()
        return tuple(self.parts) if self.parts and (self.answer or not noted) else noted

    @property
    def choice(self) -> Round | None:
        return next((past for past in self.rounds if past.step == "choose"), None)

    @property
    def action_rounds(self) -> list[Round]:
        return [past for past in self.rounds if past.step == "act"]

    @property
    def tally(self) -> Tally | None:
        """None where no sentence has a verdict: a reading guide, or an answer that was saved without them."""
        counts = Counter("failed" if claim.verdict in FAILED else claim.verdict for claim in self.claims)
        return Tally(*(counts[name] for name in Tally.__struct_fields__)) if counts else None

    def has_attached(self, name: str) -> bool:
        return any(attachment.name == name for attachment in self.attachments)

    def by_id(self) -> dict[int, Evidence]:
        return {item.chunk_id: item for item in self.evidence}

    def cited_spans(self, item: Evidence) -> list[tuple[int, int]]:
        """The lines of a piece of evidence that the answer rests on."""
        passages = (it for claim in self.claims for it in claim.lines if it.chunk_id == item.chunk_id)
        spans = sorted({span for passage in passages for span in passage.spans})
        return spans or list(item.shown) or [(item.start_line, item.end_line)]

    def ranked(self) -> tuple[list[Evidence], list[Evidence]]:
        """The direct and the related evidence, best first. In a model's answer, direct means cited."""
        if self.mode == "evidence_only" or not self.cited:
            return [item for item in self.evidence if item.direct], [item for item in self.evidence if not item.direct]
        known = self.by_id()
        rest = [item for item in self.evidence if item.chunk_id not in self.cited]
        rest.sort(key=lambda item: (not (item.direct and item.round), not item.direct))
        return [known[chunk_id] for chunk_id in self.cited], rest


def json_schema() -> dict[str, Any]:
    schema = msgspec.json.decode(msgspec.json.encode(msgspec.json.schema(Record)))  # its defaults hold tuples
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
