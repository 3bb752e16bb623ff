"""Putting it together: each mention that today's files do not bear out is put to history."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.fuzz import ratio

from ctxe.analysis.changes import Changes
from ctxe.analysis.repositories import Repository
from ctxe.drift.defaults import changed_defaults
from ctxe.drift.links import broken_links
from ctxe.drift.mentions import Mention, mentions_in
from ctxe.drift.pages import is_about_today, is_prose, lines_of
from ctxe.drift.past import Loss, Past
from ctxe.drift.paths import Tree, missing_paths
from ctxe.drift.routes import lost_routes
from ctxe.drift.suspects import Suspect
from ctxe.drift.targets import missing_targets
from ctxe.drift.words import lost_words
from ctxe.indexing.terms import parts
from ctxe.indexing.view import Index
from ctxe.models import gate
from ctxe.query.grep import escaped
from ctxe.roots.git import git, in_repository
from ctxe.roots.workspace import is_under
from ctxe.system.errors import CtxeError

MOST_WORDS = 2000  # that a change dropped. With more, every page is read.
LONGEST_LINE, MOST_NEW_LINES = 300, 2000
LIKE_ENOUGH = 1.15  # of 1 for the line with the new word in place of the old, and half as much for the two words
_TELLS_OF_THE_PAST = re.compile(
    r"(?i)\b(?:deprecat\w+|removed|renamed|no longer|formerly|previous(?:ly)?|replac(?:ed|es)|legacy|old(?:er)?|"
    r"obsolete|superseded|retired|prior to|(?:before|until|since) v?[0-9]\w*|instead of|"
    r"(?:not|\w+n.t|never) (?:be )?used?|there is no|does not exist|used to be)\b"
)


@dataclass(frozen=True)
class Finding:
    path: str
    line: int
    kind: str  # a mention's, or "note"
    problem: str
    commit: str = ""  # that did it: the start of its hash, its date and its subject
    now: str = ""  # the likely new name
    diff: str = ""  # of the lines that a note cites

    def message(self) -> str:
        return " ".join(
            filter(None, [f"{self.problem}.", self.now and f"Now `{self.now}`?", self.commit and f"({self.commit})"])
        )

    def __str__(self) -> str:
        return f"{self.path}:{self.line}  {self.message()}"


@dataclass(frozen=True)
class Since:
    """One change, to which the findings are limited."""

    base: str  # a commit
    changes: Changes


def pages_under(index: Index, paths: Sequence[str]) -> list[str]:
    pages = (path for path, file in index.files.items() if is_about_today(file))
    return sorted(page for page in pages if not paths or any(is_under(page, path) for path in paths))


def drift_in(index: Index, pages: Sequence[str], since: Since | None = None) -> list[Finding]:
    """What could not be looked for is said in the index's notices."""
    mentions = list(_touched(index, pages, since.changes) if since else _mentions(index, pages))
    past, tree = _past(index, since), Tree(index)
    suspects = [*missing_paths(tree, mentions), *broken_links(tree, mentions), *missing_targets(index, mentions)]
    suspects += changed_defaults(index, mentions)
    if past:
        suspects += [*lost_words(index, mentions), *lost_routes(index, mentions)]
    suspects = [
        it for it in suspects if it.mention.kind == "link" or not _TELLS_OF_THE_PAST.search(it.mention.line.context)
    ]
    if since:  # what was wrong before is an old debt, unless its line is new
        added = {change.path: change.added_lines for change in since.changes.files}
        is_new = {it: it.mention.line.number in added.get(it.mention.line.path, ()) for it in suspects}
        suspects = [replace(it, is_certain=it.is_certain and is_new[it]) for it in suspects]
    try:
        found = list(_judged(suspects, past))
    except CtxeError as error:
        if error.code != "MISSING_OBJECT":
            raise
        index.notify(f"Names, variables, flags and routes were not checked. {error.message}")
        found = list(_judged(suspects, None))
    return sorted(set(found), key=lambda it: (it.path, it.line, it.problem))


def _past(index: Index, since: Since | None) -> Past | None:
    root = index.workspace.root
    if not in_repository(root) or not Repository(root).has_commits:
        index.notify("Names, variables, flags and routes were not checked: only git's history tells which were ours.")
        return None
    if not since and git(root, "rev-parse", "--is-shallow-repository").strip() == b"true":
        index.notify("This clone is shallow, so names that went before it are not found. Run `git fetch --unshallow`.")
    return Past(index, since.base if since else None)


def _mentions(index: Index, pages: Sequence[str]) -> Iterator[Mention]:
    return (it for page in pages for line in lines_of(page, index.lines(page)) for it in mentions_in(line))


def _touched(index: Index, pages: Sequence[str], changes: Changes) -> Iterator[Mention]:
    """Those on the change's own lines, those with a word that it may have made false, and links to what it edited."""
    words, added = _words_at_stake(index, changes), {change.path: change.added_lines for change in changes.files}
    anchored = [f"{change.path.rpartition('/')[2]}#" for change in changes.files]
    if len(words) <= MOST_WORDS:
        having = index.files_with("|".join(map(escaped, [*words, *anchored])), pages) if words or anchored else set()
        pages = [page for page in pages if page in added or page in having]
    for mention in _mentions(index, pages):
        line = mention.line
        is_linked = mention.kind == "link" and (line.path in added or any(it in mention.text for it in anchored))
        if is_linked or line.number in added.get(line.path, ()) or words.intersection(re.findall(r"\w+", mention.text)):
            yield mention


def _words_at_stake(index: Index, changes: Changes) -> set[str]:
    """Those of the paths that went, those that a file lost, and the names on a line that may have set a default."""
    words = {word for path in changes.everything if path not in index.files for word in re.findall(r"\w+", path)}
    for change in (change for change in changes.files if not is_prose(change.path)):
        kept = set(re.findall(r"[\w:-]*\w", change.after.text)) if change.after else set()
        removed = set(re.findall(r"[\w:-]*\w", "\n".join(change.removed_lines)))
        at_stake = (it for it in removed if it not in kept or it.isupper() or len(parts(it)) > 1)
        words.update(re.findall(r"\w{3,}", " ".join(at_stake)))
    return words


def _judged(suspects: Sequence[Suspect], past: Past | None) -> Iterator[Finding]:
    # Many lines may name one thing, whose history is read once.
    keys = {it: (it.mention.kind, it.problem, it.trace.word, it.trace.path) for it in suspects if it.trace}
    traces = {key: it.trace for it, key in keys.items() if it.trace}
    losses = past.losses(traces.values()) if past else {}
    for suspect in suspects:
        mention, line = suspect.mention, suspect.mention.line
        loss = losses.get(traces[keys[suspect]]) if suspect.trace else past and past.loss_of_a_path(suspect.paths)
        if past and loss and (suspect.is_certain or past.was_written_before(mention.text, line.path, loss)):
            now = _successor(suspect, loss, past) or suspect.now
            yield Finding(line.path, line.number, mention.kind, suspect.problem, _described(loss), now)
        elif suspect.is_certain:
            yield Finding(line.path, line.number, mention.kind, suspect.problem, now=suspect.now)


def _described(loss: Loss) -> str:
    if not (commit := loss.commit):
        return f"not committed yet, in {loss.path}"
    return f"{commit.id[:10]} {commit.date} {gate.pasted(commit.message.partition(chr(10))[0])[:70]}"


def _successor(suspect: Suspect, loss: Loss, past: Past) -> str:
    """The new word of the line that took the old one's place."""
    if not suspect.trace:
        return past.renamed(loss)
    if suspect.trace.path:
        return ""
    word = suspect.trace.word
    pattern = r"[\w:.-]*\w" if suspect.mention.kind in ("flag", "target", "route") else r"\w+"
    before, after = (gate.file_text(text, loss.path) for text in (loss.before, loss.after))
    old_lines, known = set(before.split("\n")), set(re.findall(pattern, before))
    old = [line for line in before.split("\n") if word in line][:3]
    new = [line for line in after.split("\n") if line not in old_lines and len(line) < LONGEST_LINE][:MOST_NEW_LINES]
    scored = [
        (_likeness(was.replace(word, new_word), line) + _likeness(word, new_word) / 2, new_word)
        for line in new
        for new_word in set(re.findall(pattern, line)) - known
        for was in old
    ]
    score, best = max(scored, default=(0, ""))
    return best if score >= LIKE_ENOUGH and past.index.grep(best, literal=True) else ""


def _likeness(one: str, other: str) -> float:
    return ratio(one, other) / 100
