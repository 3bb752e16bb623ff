"""What the index knows about a file and a chunk."""

import msgspec


class File(msgspec.Struct, frozen=True, gc=False):
    id: int  # stays the same while the path is indexed
    path: str
    language: str  # a name from ctxe.languages, or "text"
    attribute: str  # production, test, benchmark, example, vendored, generated, docs, or the workspace's own
    digest: int  # of the file's bytes
    lines: int
    mtime: float
    has_long_lines: bool = False  # which are left out of its chunks


class Chunk(msgspec.Struct, frozen=True, gc=False):
    id: int
    path: str
    start_line: int
    end_line: int
    symbol: str  # the qualified name or heading; empty between definitions
    kind: str  # a definition's kind, or "section", "code" or "text"
    signature: str  # the definition's first line or lines, on one line
    part: int  # 0, or which later piece of a long definition this is
    content: str  # exactly the lines start_line to end_line, joined by "\n"


class Match(msgspec.Struct, frozen=True, gc=False):
    path: str
    line: int
    text: str
    chunk_id: int


class Edition(msgspec.Struct, frozen=True):
    """Which state of the index this is."""

    build: str  # random; new with every build from scratch
    generation: int  # counts the updates since
    recipe: str  # a digest of the settings that shaped the index
    next_id: int
    bytes_per_chunk: float = 0.0  # of the file when it was last compact
    listed_in: str = ""  # the name of the state folder whose root the listing describes; empty for a fresh copy
    graph_follows: bool = False  # no name has been bound since the build

    def next(self) -> "Edition":
        return msgspec.structs.replace(self, generation=self.generation + 1)


class NewChunk(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A chunk on its way into the index, before it has an ID."""

    key: int  # a digest of its path, symbol and content: the same key keeps the same ID
    start_line: int
    end_line: int
    symbol: str
    kind: str
    signature: str
    part: int
    content: str
    length: int  # in terms
    name_length: int  # in words
