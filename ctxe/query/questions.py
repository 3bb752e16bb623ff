"""What sort of question this is, and the parts that it has."""

import re

REPORT_LINES, REPORT_CHARACTERS = 4, 700
FEWEST_QUESTIONS = 4
MOST_PARTS, FEWEST_WORDS = 6, 4

_EVERY_PLACE = re.compile(
    r"\b(?:(?:all|every|each)(?: of)?(?: the)?(?: \w+)? (?:places?|callers?|uses?|usages?|call sites?|paths?|ways?)"
    r"|everywhere|(?:which|what)(?: [\w-]+){0,2} (?:code paths|places|callers)|who (?:calls|uses)"
    r"|where (?:is|are) .{1,80} (?:used|called|checked|applied|set|read|written))\b",
    re.IGNORECASE,
)
_WHOLE = r"(?:this|the|our|my)(?: whole| entire)? (?:repo(?:sitory)?|code ?base|code|project|app(?:lication)?|library)"
_A_VIEW = (
    r"(?:(?:an?|the) )?(?:(?:high.level|quick|brief|short|general|overall|project|repo(?:sitory)?|codebase) )*"
    r"(?:overview|tour|big picture|architecture|structure|layout|main (?:parts|components))"
)
_OVERVIEW = re.compile(
    rf"(?:^|[.?!] |please |\b(?:me|us|give|provide|write|want|need|is|are|what's|explain|describe|show) ){_A_VIEW}"
    rf"(?: (?:of|for) {_WHOLE}(?:[,.:?]| and\b|$)|(?:,? please)?$)"
    rf"|\bwhat (?:does|is) {_WHOLE}(?: do| for| about)?(?:[,?]| and\b|$)"
    rf"|\bhow is {_WHOLE} (?:structured|organi[sz]ed|laid out)"
    rf"|^(?:how does|explain|describe|summari[sz]e) {_WHOLE}(?: work)?$"
    rf"|\bnew to {_WHOLE}\W+where (?:do|should) I start$",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\b(?:how|what|where|which|why|whether)\b|\?(?=\s|$)", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.?!;][\"”)]?\s+|, (?:and|but|or|although) ")
_ERROR_LINE = re.compile(r"^\W*(?:[\w.$]+(?:Error|Exception)|panic|Error|error(?:\[\w+\])?): .*", re.MULTILINE)


def is_report(text: str) -> bool:
    """Whether this is pasted text, such as a bug report or a log, and not a question that someone typed."""
    return text.strip().count("\n") >= REPORT_LINES or len(text) > REPORT_CHARACTERS


def asks_many_things(text: str) -> bool:
    """Whether it is a long question with several in it. Such a one needs a plan, whatever code it names."""
    return len(text) > REPORT_CHARACTERS // 2 and len(_ASKS.findall(text)) >= FEWEST_QUESTIONS


def asks_for_every_place(text: str) -> bool:
    return not is_report(text) and bool(_EVERY_PLACE.search(text))


def asks_for_an_overview(text: str) -> bool:
    """Of the whole repository, and not of some part of it."""
    return not is_report(text) and bool(_OVERVIEW.search(" ".join(text.split()).rstrip(".?!")))


def parts_of(text: str) -> list[str]:
    """Pieces that may each be about other code: a question's clauses, or a report's title and its last error."""
    if is_report(text):
        title = text.strip().partition("\n")[0]
        return [part[:300] for part in (title, *_ERROR_LINE.findall(text)[-1:])]
    clauses = [clause for clause in _CLAUSE_END.split(text) if len(clause.split()) >= FEWEST_WORDS]
    return clauses[:MOST_PARTS] if len(clauses) > 1 else []
