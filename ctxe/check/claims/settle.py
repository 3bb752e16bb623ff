"""From the findings about a sentence's claims to one verdict."""

import re

from ctxe.check import wording
from ctxe.check.claims.choices import choices
from ctxe.check.claims.ground import Ground
from ctxe.check.claims.relations import relations
from ctxe.check.claims.routes import routes
from ctxe.check.claims.shape import NAME, TERM, Finding, Shape
from ctxe.check.claims.universals import universals
from ctxe.check.claims.values import values
from ctxe.records.record import Verdict

# Words that may stand beside a proved claim, since they add nothing to it.
_FILLER = frozenset("a an the and both has have its is are with also here".split())


def settle(sentence: str, ground: Ground) -> tuple[Verdict, str]:
    """The verdict and its reason. A sentence is proved only if it says nothing beyond its proved claims."""
    shape = Shape(sentence)
    if not shape.is_about_today:
        return "matched", ""
    # The graph is of the working tree, and says nothing of an old version, a package or another root.
    is_in_the_graph = not any(excerpt.evidence.origin for excerpt in ground.cited)
    readers = (values, choices, *((relations, universals, routes) if is_in_the_graph else ()))
    findings = [finding for read in readers for finding in read(shape, ground)]
    if refuted := next((it for it in findings if it.outcome == "refuted"), None):
        return "refuted", refuted.reason
    if doubted := next((it for it in findings if it.outcome == "open"), None):
        return "unverified", doubted.reason
    if findings and _covers(findings, shape, ground):
        return "proved", "; ".join(dict.fromkeys(finding.reason for finding in findings))
    return "matched", ""


def _covers(findings: list[Finding], shape: Shape, ground: Ground) -> bool:
    """What is left may name the definition that the claims are in, or repeat the words of their names."""
    covered = {at for finding in findings for at in range(*finding.span)}
    rest = "".join(" " if at in covered else letter for at, letter in enumerate(shape.text))
    holders = {excerpt.evidence.symbol.rpartition(".")[2] for excerpt in ground.cited}
    if len(re.findall(TERM, rest)) > sum(name in holders for name in shape.names(rest)):
        return False
    own_words = wording.stems(" ".join(shape.names(shape.text)))
    words = [word for word in re.findall(r"\w+", re.sub(NAME, " ", rest).lower()) if word not in _FILLER]
    return all((stems := wording.stems(word)) and stems <= own_words for word in words)
