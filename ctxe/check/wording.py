"""What a sentence does with a name: asserts it, denies it, or repeats it from the question.

These read English. In another language no name counts as denied, so an absence has to spell out its search.
"""

import re

from ctxe.check.terms import Term, is_name
from ctxe.indexing.terms import parts, stem, words
from ctxe.records.citations import without_code
from ctxe.search.query import STOP_WORDS

_MOST_COUNTED = 20

_NEGATION = re.compile(r"\b(?:no|not|never|nothing|none|nowhere|neither|nor|without|lacks?|cannot)\b|n['’]t\b", re.I)
_CLAUSE_END = re.compile(r"[;:,(—]|\b(?:but|because|since|as|so|instead|unless|if|when|only|except|besides|than)\b")
_LOCATION = re.compile(r"\b(?:in|inside|within|outside|of|from|by|on|under|after|before)(?: the)? $")
_LISTED = re.compile(r",? (?:(?:or|and|nor) )?(?:(?:a|an|any|no) )?")
_DOES_NOT_EXIST = re.compile(r" (?:(?:does not|doesn['’]t) (?:exist|appear|occur)|(?:is|are) (?:never|nowhere|not))\b")
_JUST_DENIED = re.compile(
    r"(?:\b(?:no|nor|neither|without|lacks?)|(?:\bnever|\bnothing|\b(?:does|do|did)(?: not|n['’]t)) \w+|, not)"
    r"(?: an?| any| the)?(?: `+,?(?: or| nor)?)* $",
    re.IGNORECASE,
)
_EVERYWHERE = re.compile(
    r"\b(?:nothing|nowhere|anywhere|no code|no other|there (?:is|are) no|repository|codebase)\b", re.I
)
_USES = re.compile(
    r"\b(?:calls?|calling|uses?|using|invokes?|defines?|imports?|runs?|triggers?|via|through|handled by|delegates to)"
    r"(?: (?:the|a|an|its|function|method|helper|class))* $",
    re.IGNORECASE,
)
_ATTRIBUTES = re.compile(r"\b(?:you|your|question|asked|reported|quoted|traceback)\b", re.IGNORECASE)
_BEFORE_A_VALUE = re.compile(
    r"(?:\b(?:of|to|is|are|than|by|at|most|least|over|under|after|with|default|exits?|returns?|code|limit)"
    r"|[=<>≤≥(:]) ?$"
)
_EXAMPLE = re.compile(r"(?:\be\.g\.|\bfor (?:example|instance)|\bsay,|\blooks? like|\bsuppose)[^.;)]*$", re.IGNORECASE)
_BEFORE_A_LIMIT = re.compile(r"\b(?:to|most|least|than|of|after|every|first|last|only|keeps?|allows?|and) $")
_BARE_DENIAL = re.compile(
    r"(?:There (?:is|are) no|Nothing is named|The (?:code|repository) has no) `(?:(?:,|,? or) `)*(?: anywhere)?\W*"
    r"|` does not (?:exist|appear|occur)(?: anywhere)?\W*"
)
_DISCLAIMER = re.compile(
    r"\W*(?:not (?:established|verified|checked|shown)\b|(?:I|we) (?:could ?n[o']t|did ?n[o']t|cannot|can't|have not) "
    r"(?:establish|verify|confirm|check|read|see|tell|determine|trace|inspect|run|execute)"
    r"|I (?:changed|edited|modified|ran) (?:no|nothing)\b"
    r"|(?:these|this|the|all)[\w ]{0,30} (?:is|are) predict\w+[\w ,]{0,30} not (?:run|observed|executed)\W*$)",
    re.IGNORECASE,
)


def denied(sentence: str, terms: list[Term]) -> list[Term]:
    """The terms that the sentence says are not there: `b` and `c` in "`a` never calls `b` or `c` in `d`"."""
    plain, found = without_code(sentence), []
    for negation in _NEGATION.finditer(plain):
        done, listing = negation.end(), False
        for term in (term for term in terms if term.start >= negation.end() and term.kind != "number"):
            between = plain[done : term.start]
            if listing and not _LISTED.fullmatch(between):
                break
            if _CLAUSE_END.search(between) and not listing:
                break
            done, listing = term.end, not _LOCATION.search(between)
            if listing:
                found.append(term)
    return found or [term for term in terms if _DOES_NOT_EXIST.match(plain, term.end)]


def is_plainly_denied(sentence: str, term: Term) -> bool:
    plain = without_code(sentence)
    return bool(_JUST_DENIED.search(plain[: term.start]) or _DOES_NOT_EXIST.match(plain, term.end))


def is_about_everywhere(sentence: str) -> bool:
    return bool(_EVERYWHERE.search(without_code(sentence)))


def is_said_to_be_used(sentence: str, term: Term) -> bool:
    return bool(_USES.search(sentence[: term.start]))


def refers_to_the_question(sentence: str) -> bool:
    return bool(_ATTRIBUTES.search(without_code(sentence)))


def numbers_an_item(sentence: str, term: Term) -> bool:
    """Whether a number can point at the answer's own list, as in "like path 4", and is no count or value."""
    counts = re.match(r" (?:\w+ )?\w{3,}s\b", sentence[term.end :])
    return term.kind == "number" and not counts and not _BEFORE_A_VALUE.search(sentence[: term.start])


def is_an_example(sentence: str, term: Term) -> bool:
    """Whether a value is made up to illustrate. A name never is."""
    return not is_name(term) and bool(_EXAMPLE.search(without_code(sentence)[: term.start]))


def counts_things(sentence: str, term: Term, code: str) -> bool:
    """Whether a number counts what the writer saw, as in "3 routes", and is not a value that code holds for them."""
    counted = re.match(r" (?:\w+ )?(\w{3,}s)\b", sentence[term.end :])
    if term.kind != "number" or not counted or not term.text.isdigit() or int(term.text) > _MOST_COUNTED:
        return False
    return not re.search(r"(?<![\w.])(?:[2-9]|[0-9]{2,})\b", code) or not _BEFORE_A_LIMIT.search(sentence[: term.start])


def only_denies(sentence: str) -> bool:
    """Whether it says no more than that some names do not exist."""
    return bool(_BARE_DENIAL.fullmatch(re.sub("`+", "`", without_code(sentence))))


def is_disclaimer(sentence: str) -> bool:
    return bool(_DISCLAIMER.match(sentence))


def stems(text: str) -> set[str]:
    """The stems of its words and of its names' parts, less those that say nothing."""
    split = {part for word in set(words(text)) for part in parts(word)}
    return {stem(part) for part in split - STOP_WORDS if len(part) > 2 or not part.isascii()}
