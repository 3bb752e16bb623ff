"""The types that no longer fit an interface or an abstract class, because it has a new or a changed member."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxe.analysis.changes import Change
from ctxe.graph.rows import Symbol
from ctxe.indexing.view import Index
from ctxe.languages.parts import rules_for
from ctxe.query.uses import SURE, relatives
from ctxe.syntax.definitions import TYPE_KINDS, Definition

_CONTRACTS = ("interface", "trait")
_ABSTRACT = re.compile(r"\babstract\b|@(?:abc\.)?abstractmethod\b|\)[\w\s]*=\s*0\s*;")
_HAS_A_BODY = re.compile(r"\)[^{]*\{|\)[^=;]*=(?![^;]*;)|\)\s*=>[^;]*;|\bdef [^(]*=")
_IS_OPTIONAL = re.compile(r"\w\?\s*[(<]|\boptional func\b|^\s*init\b")  # a compiler may write an initialiser
_EMBEDS = re.compile(r"^\s*\*?[A-Za-z][\w.]*\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Misfit:
    symbol: Symbol  # the type that lacks the member, or the member that differs
    message: str
    certain: bool


def unfit_implementers(index: Index, change: Change) -> Iterator[Misfit]:
    if not change.before or not change.after:
        return
    symbols, lines = index.graph.in_files(change.path), change.after.text.split("\n")
    by_id = {symbol.id: symbol for symbol in symbols}
    for member in symbols:
        contract = by_id.get(member.parent)
        if member.kind != "method" or member.qualified not in change.touched or not contract:
            continue
        if contract.qualified not in change.before.definitions or not _is_abstract(member, contract, lines):
            continue
        old = change.before.definitions.get(member.qualified, [])
        heirs = relatives(index, index.graph.descendants([contract.id]))
        if rules_for(index.files[change.path].language).fits_by_methods:
            # Its heirs either have the new member, or embed the interface and so get it.
            fitted = _fitted_before(index, contract, change.before.listed, member)
            types, is_declared = [it for it in fitted if old or it not in heirs], False
        else:
            types, is_declared = heirs, True
        for heir in dict.fromkeys(types):
            if misfit := _misfit(index, heir, contract, member, old, is_declared=is_declared):
                yield misfit


def _is_abstract(member: Symbol, owner: Symbol, lines: list[str]) -> bool:
    text = "\n".join(lines[member.line - 1 : member.end_line])
    if _ABSTRACT.search(" ".join([*(f"@{it}" for it in member.decorators), lines[member.line - 1]])):
        return True
    return owner.kind in _CONTRACTS and not (
        _HAS_A_BODY.search(text.replace("interface{}", "any")) or _IS_OPTIONAL.search(text)
    )


def _versions_of(index: Index, member: Symbol, lineage: list[Symbol]) -> list[Symbol]:
    interfaces = {each.id for each in lineage if each.kind == "interface"}
    children = (it for each in lineage for it in index.graph.children(each))
    return [it for it in children if it.name == member.name and it.id != member.id and it.parent not in interfaces]


def _written_apart(index: Index, member: Symbol, lineage: list[Symbol]) -> list[Symbol]:
    """Its overrides in these types' extensions or companions, wherever those are."""
    names = {f"{each.qualified}.{member.name}" for each in lineage}
    holders = {each.id for each in lineage}
    overrides = relatives(index, index.graph.descendants([member.id]))
    return [it for it in overrides if it.qualified in names and it.parent not in holders]


def _may_be_lent(index: Index, lineage: list[Symbol], is_declared: bool) -> bool:
    """Whether a library's base class, or an embedded type, may bring a member."""
    heir, named = (
        lineage[0],
        (it for each in lineage for it in index.graph.references_in(each.path, each.line, each.line)),
    )
    text = index.text(heir.path, heir.line + 1, heir.end_line)
    has_outside_base = any(it.kind == "inherit" and it.confidence not in SURE for it in named)
    return has_outside_base or (not is_declared and bool(_EMBEDS.search(text)))


def _misfit(
    index: Index, heir: Symbol, contract: Symbol, member: Symbol, old: list[Definition], *, is_declared: bool
) -> Misfit | None:
    if heir.kind in _CONTRACTS or _is_an_abstract_type(index, heir):
        return None
    lineage = [heir, *(it for it in relatives(index, index.graph.ancestors([heir.id])) if it.id != contract.id)]
    if own := _versions_of(index, member, lineage) or _written_apart(index, member, [*lineage, contract]):
        has_changed = bool(old) and member.signature not in [it.signature for it in old]
        if has_changed and not any(_takes_the_same(it, member) for it in own):
            message = f"`{own[0].qualified}` does not take what `{member.qualified}` now takes"
            return Misfit(own[0], message, certain=is_declared or _is_used_as(index, heir, contract))
        return None
    if old:
        return None  # it lacked the member before, too
    if _is_a_mixin(index, lineage, contract, member):
        return None
    certain = not _may_be_lent(index, lineage, is_declared) and (is_declared or _is_used_as(index, heir, contract))
    return Misfit(heir, f"`{heir.qualified}` lacks `{member.name}`, which `{contract.qualified}` now requires", certain)


def _is_a_mixin(index: Index, lineage: list[Symbol], contract: Symbol, member: Symbol) -> bool:
    """Whether it leaves other abstract members to the types that extend it, without saying that it is abstract."""
    lines = index.lines(contract.path)
    others = (it for it in index.graph.children(contract) if it.kind == "method" and it.id != member.id)
    is_incomplete = any(_is_abstract(it, contract, lines) and not _versions_of(index, it, lineage) for it in others)
    return is_incomplete and bool(relatives(index, index.graph.descendants([lineage[0].id])))


def _is_an_abstract_type(index: Index, symbol: Symbol) -> bool:
    members = index.graph.children(symbol)
    has_abstract_members = any(name.endswith("abstractmethod") for it in members for name in it.decorators)
    return has_abstract_members or bool(re.search(r"\b(?:abstract|sealed class|ABC|ABCMeta)\b", symbol.signature))


def _takes_the_same(method: Symbol, member: Symbol) -> bool:
    if method.parameters is None or member.parameters is None or any(it.rest for it in method.parameters):
        return True
    return sum(not it.optional for it in method.parameters) <= len(member.parameters) <= len(method.parameters) or (
        method.path.endswith((".ts", ".tsx")) and len(method.parameters) <= len(member.parameters)
    )


def _fitted_before(index: Index, contract: Symbol, before: list[Definition], member: Symbol) -> list[Symbol]:
    """Where a type fits by its methods alone, as in Go, the graph has already let go of those that no longer do."""
    names = {it.name for it in before if it.qualified == f"{contract.qualified}.{it.name}" and it.kind == "method"}
    wanted = {it.name: it for it in index.graph.children(contract) if it.name in names}
    owned: dict[tuple[str, str], set[str]] = {}
    for method in index.graph.named(*wanted):
        if method.owner and (method.name == member.name or _takes_the_same(method, wanted[method.name])):
            owned.setdefault((method.path.rpartition("/")[0], method.owner), set()).add(method.name)
    owners = {owner for owner, has in owned.items() if has == wanted.keys()}
    types = [it for it in index.graph.named(*{name for _, name in owners}) if it.kind in TYPE_KINDS]
    types = [it for it in types if (it.path.rpartition("/")[0], it.name) in owners]
    # One or two methods are had by chance too.
    return [it for it in types if len(wanted) > 2 or _is_used_as(index, it, contract)]


def _is_used_as(index: Index, symbol: Symbol, contract: Symbol) -> bool:
    """Whether some file that makes one names the interface too."""
    uses = index.graph.references_to([symbol.id, contract.id])
    return bool({it.path for it in uses[symbol.id]} & {it.path for it in uses[contract.id]})
