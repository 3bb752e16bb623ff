"""Links that lead nowhere: to a file, a heading or lines."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from urllib.parse import unquote

from ctxe.analysis.changes import Version
from ctxe.drift.mentions import Mention
from ctxe.drift.pages import headings_of, is_prose
from ctxe.drift.paths import PLACEHOLDER, Tree
from ctxe.drift.suspects import Suspect, Trace
from ctxe.graph.paths import folders_above
from ctxe.indexing.view import Index

_PAGE_ENDINGS = (".md", ".mdx", ".rst", "/index.md", "/index.mdx")
_ON_A_HOST = re.compile(
    r"https://[^/]+/[^/]+/(?P<project>[^/]+)/(?:-/)?(?:blob|tree)/(?:main|master|dev|develop)/(?P<path>.+)"
)
_SITE = re.compile(r"(?:^|/)(?:docs?|guides|website|content|site|[^/]+\.docc)/")
_MARKED_UP_HEADING = re.compile(r'<(?:h[1-6]|\w*(?:Title|Head)).*?>(.*)</|\btitle="(.*?)"')
_MADE_BY_A_TOOL = re.compile(r"(?m)^\s*(?:import |:::|--8<--|\{%|\{\{|\{!)")  # so it has headings that it does not show


def broken_links(tree: Tree, mentions: Sequence[Mention]) -> Iterator[Suspect]:
    for mention in (it for it in mentions if it.kind == "link"):
        address, _, anchor = unquote(mention.text).partition("#")
        address = address.partition("?")[0]
        if hosted := _ON_A_HOST.fullmatch(address):
            path = hosted["path"].rstrip("/")
            if hosted["project"].lower() in tree.own_names and not tree.has(path):
                yield Suspect(mention, f"there is no `{path}`, which it links to", is_certain=True, paths=(path,))
        elif not re.search(r"^[\w+.-]+:|^//|[{}$<>*@~]", address):
            yield from _relative(tree, mention, address, anchor)


def _relative(tree: Tree, mention: Mention, address: str, anchor: str) -> Iterator[Suspect]:
    """A code host reads it from the page's folder. A site may read it from a folder above, or as a page's address."""
    page, path, is_rooted = mention.line.path, address.lstrip("/"), address.startswith("/")
    folder, is_on_a_site = posixpath.dirname(page), bool(_SITE.search(page))
    own = posixpath.normpath(posixpath.join("" if is_rooted else folder, path)) if address else page
    is_a_file = bool(re.search(r"\.(?!html?$)[A-Za-z]\w{0,5}$", path))
    if tree.has(own):
        yield from _anchor(tree.index, mention, own, anchor)
    elif is_on_a_site and not is_a_file:
        yield from _page_of_a_site(tree, mention, re.sub(r"^(?:\.\.?/)+|\.html?$|/$", "", path))
    elif not (is_on_a_site and _site_has(tree, page, address)):
        now = posixpath.relpath(only, folder or ".") if (only := tree.only_namesake(own)) else ""
        is_certain = (is_a_file or "/" in path.strip("./")) and not (is_on_a_site and is_rooted)
        problem = f"there is no `{address}`, which it links to"
        yield Suspect(mention, problem, is_certain and not PLACEHOLDER.search(path), paths=(own,), now=now)


def _site_has(tree: Tree, page: str, address: str) -> bool:
    """A site serves its pictures and downloads from folders of its own choosing."""
    if any(posixpath.join(above, address.lstrip("/")) in tree.paths for above in folders_above(page) if above):
        return True
    is_a_page = is_prose(address) and not address.startswith("/") and page.endswith((".md", ".mdx"))
    is_flat = "mix.exs" in tree.paths  # ExDoc puts all its pages in one folder
    return (is_flat or not is_a_page) and bool(tree.ending_with(re.sub(r"^(?:\.{0,2}/)+", "", address)))


def _page_of_a_site(tree: Tree, mention: Mention, address: str) -> Iterator[Suspect]:
    """Only the site knows which file an address stands for. It is broken if none is like it, in a folder of pages."""
    steps = address.split("/")[-2:]
    end = "/".join(steps).removeprefix("docs/")
    if end.strip(".") and not any(page.endswith(f"/{end}") for page in tree.addresses):
        siblings = [page for page in tree.index.files if is_prose(page) and page.split("/")[-2:-1] == steps[:-1]]
        is_certain = len(siblings) > 1 and mention.text.startswith("/") and "api" not in end.lower()  # which is made
        meant = tuple(f"/{end}{ending}" for ending in _PAGE_ENDINGS)
        yield Suspect(mention, f"there is no page for `{mention.text}`, which it links to", is_certain, paths=meant)


def _anchor(index: Index, mention: Mention, path: str, anchor: str) -> Iterator[Suspect]:
    if not anchor or path not in index.files:
        return
    if lines := re.fullmatch(r"L([0-9]{1,9})(?:-L?([0-9]{1,9}))?", anchor):
        if (last := int(lines[2] or lines[1])) > index.files[path].lines:
            trace = Trace("", lambda version: version.text.count("\n") >= last, path)
            yield Suspect(mention, f"`{mention.text}` is past the end of its file", is_certain=True, trace=trace)
    elif path.endswith((".md", ".mdx")) and not _has_anchor(anchor, page := Version(path, index.source(path))):
        trace, is_certain = Trace("", partial(_has_anchor, anchor), path), not _MADE_BY_A_TOOL.search(page.text)
        yield Suspect(mention, f"{path} has no heading for `#{anchor}`", is_certain, trace)


def _has_anchor(anchor: str, version: Version) -> bool:
    """Hosts differ in how they spell a heading's anchor, so only its letters are compared."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]+", "", text).casefold()

    named = re.search(rf"""(?i)(?:\b(?:id|name)=["']?|\{{:? ?#|\(){re.escape(anchor)}(?![\w-])""", version.text)
    if named or anchor == "top":
        return True
    headings = headings_of(version.path, version.text.split("\n"))
    headings += ["".join(it) for it in _MARKED_UP_HEADING.findall(version.text)]
    plain = [re.sub(r"\]\([^()]*\)|\{[^{}]*\}", "", heading) for heading in headings]
    known = {letters(text) for heading in plain for text in (heading, re.sub(r"<[^<>]*>", "", heading))}
    return bool(known & {letters(anchor), letters(re.sub(r"[-_][0-9]+$", "", anchor))})
