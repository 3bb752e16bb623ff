"""How a shell script's names are looked up: in it, in what it sources, and in the scripts that source it."""

from fnmatch import fnmatchcase
from itertools import islice

from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Project, Resolver, Rules, Sym, Unit
from ctxe.graph.paths import folders_above, join, shared_folders
from ctxe.languages.shell.extract import EARLIER, SCRIPT, SOURCED
from ctxe.languages.shell.paths import HOLE, ROOT
from ctxe.syntax import facts as f
from ctxe.syntax.facts import Declared, Outline

_MAX_FILES = 200  # in sight of one script
_MAX_USERS = 24  # of one library
_COMMANDS = frozenset(
    """alias awk basename break cat cd chmod chown command continue cp curl cut date dirname docker echo eval exec exit
    export false find getopts git grep head kill ln ls make mkdir mktemp mv popd printf pushd pwd read return rm sed set
    shift sleep sort source ssh sudo tail tar tee test touch tr trap true type unset wait wc wget which xargs""".split()
)


def _files(project: Project, folder: str, written: str) -> list[str]:
    """The files that a path may mean. It may be a pattern."""
    if written.startswith(ROOT) and HOLE not in written:
        path = join("", written[1:].lstrip("/"))
        return _matching(project, path) or _by_ending(project, folder, path.lstrip("./"), is_whole=True)
    if HOLE not in written and not written.startswith("/"):  # from where it is run, which is mostly one of these
        starts = (folder, *folders_above(folder))
        if found := next(filter(None, (_matching(project, join(each, written)) for each in starts)), None):
            return found
    ending = written.rpartition(HOLE)[2]
    if HOLE in written and not ending.startswith("/"):
        ending = ending.partition("/")[2]
    return _by_ending(project, folder, join("", ending.lstrip("./")), is_whole=not written.startswith("/"))


def _matching(project: Project, path: str) -> list[str]:
    if "*" not in path:
        return [path] if project.has(path) else []
    below = project.paths(f"shell below {path.partition('*')[0].rpartition('/')[0]}")
    fitting = [each for each in below if fnmatchcase(each, path.replace("**/", ""))]
    return [each for each in fitting if "**/" in path or each.count("/") == path.count("/")]


def _by_ending(project: Project, folder: str, ending: str, is_whole: bool) -> list[str]:
    """The nearest file whose path ends so."""
    above, _, name = ending.rpartition("/")
    if "*" in name:
        above, deeper = above.removesuffix("/**"), "/**" * above.endswith("/**")
        above = above if is_whole else above.rpartition("/")[2]
        folders = [it for it in project.named(above.rpartition("/")[2] + "/") if f"/{it}".endswith(f"/{above}")]
        return _matching(project, f"{folders[0]}{deeper}/{name}") if len(folders) == 1 else []
    found = _ending_so(project.named(name), ending, is_whole)
    nearest = max((shared_folders(each, f"{folder}/") for each in found), default=0)
    found = [each for each in found if shared_folders(each, f"{folder}/") == nearest]
    return found if len(found) == 1 else []


def _ending_so(named: list[str], ending: str, is_whole: bool) -> list[str]:
    """Where a script is installed, its folder need not agree, so long as it is no file of the system."""
    shortest = ending if is_whole else "/".join(ending.split("/")[-2:])
    for wanted in (ending, shortest):
        if found := [each for each in named if f"/{each}".endswith(f"/{wanted}")]:
            return found
    is_telling = ending.endswith((".sh", ".bash", ".zsh")) or ending.startswith(("opt/", "usr/local/"))
    if not is_telling or ending.startswith("etc/profile"):
        return []
    return [each for each in named if not is_whole or f"/{ending}".endswith(f"/{each}")]


def _loaded(project: Project, folder: str, written: str) -> list[str]:
    def work() -> list[str]:
        return list(dict.fromkeys(path for each in written.split("\n") for path in _files(project, folder, each)))

    return project.remember(("shell", folder, written), work)


def _written(outline: Outline) -> list[str]:
    return [name.removeprefix(SOURCED) for name in outline.tables.get(f.FILE, ()) if name.startswith(SOURCED)]


def _sourced(r: Resolver, unit: Unit) -> list[Unit]:
    """The latest first, as its definitions replace the earlier."""
    r.project.consulted.add((unit.id, "*"))
    paths = [path for each in _written(unit.outline) for path in _loaded(r.project, unit.folder, each)]
    return [r.project.at(path) for path in reversed(paths) if r.project.ids(f"shell file {path}")]


def _in_sight(r: Resolver, unit: Unit) -> list[Unit]:
    """The file, and all that it sources, the most direct first."""

    def work() -> list[Unit]:
        found = [unit]
        for each in islice(found, _MAX_FILES):
            found += [it for it in dict.fromkeys(_sourced(r, each)) if it not in found]
        return found

    return r.once((unit, "sight"), [unit], work)


def _users(r: Resolver, unit: Unit) -> list[Unit]:
    """The scripts that source this one, at first hand or not."""

    def work() -> list[Unit]:
        found = [unit]
        for each in islice(found, _MAX_USERS):
            keys = [f"shell sources {step}" for step in each.path.split("/")]
            ids = [it >> f.LOCAL_ID_BITS for key in keys for it in r.project.ids(key)[:_MAX_FILES]]
            found += [it for it in map(r.project.unit, ids) if it not in found and each in _sourced(r, it)]
        return found[1:_MAX_USERS]

    return r.once((unit, "users"), [], work)


def _defined(r: Resolver, unit: Unit, name: str) -> Sym | None:
    """A variable that is only set inside functions may be one that another file declares."""
    found = (sym for each in _in_sight(r, unit) for sym in v.symbols(r.in_table(each, f.FILE, name))[:1])
    first = next(found, None)
    if first is None or not r.declared(first).flags & f.IMPLIED:
        return first
    return next((sym for sym in found if not r.declared(sym).flags & f.IMPLIED), first)


def _may_see(r: Resolver, unit: Unit, sym: Sym) -> bool:
    """Whether a library's definition may be in sight through a `source` that was not worked out."""
    sources = [_loaded(r.project, it.folder, each) for it in _in_sight(r, unit) for each in _written(it.outline)]
    is_adrift = not (sources or _users(r, unit) or unit.outline.package)
    r.project.consulted.add((sym.unit.id, "*"))
    return (is_adrift or not all(sources)) and (sym.unit.outline.package != SCRIPT or bool(_users(r, sym.unit)))


class Shell(Rules):
    builtins = _COMMANDS

    def load(self, r: Resolver, unit: Unit, wanted: f.Loaded) -> list[Hit]:
        paths = [it for it in _loaded(r.project, unit.folder, wanted.module) if r.project.ids(f"shell file {it}")]
        return [hit for path in paths for hit in self.module(r.project.at(path))]

    def in_file(self, r: Resolver, unit: Unit, name: str, as_type: bool) -> list[Hit]:
        if name.startswith(EARLIER):
            sourced = (sym for each in _sourced(r, unit) if (sym := _defined(r, each, name[1:])))
            return [Hit(sym) for sym in sourced if sym.unit is not unit][:1]
        if sym := _defined(r, unit, name):
            return [Hit(sym)]
        everywhere = r.project.ids(f"shell {name}")
        # A library may use what the scripts that source it have in sight. If they differ, each is only likely.
        lent = dict.fromkeys(filter(None, (_defined(r, each, name) for each in _users(r, unit)))) if everywhere else {}
        if lent:
            return [Hit(each, is_doubtful=len(lent) > 1) for each in lent]
        if (
            len(exported := r.project.ids(f"shell export {name}")) == 1 and "_" in name
        ):  # by a script that runs this one
            return [Hit(r.project.symbol(exported[0]), is_doubtful=True)]
        is_telling = name not in _COMMANDS and not (name.startswith("$") and name.islower())
        if len(everywhere) == 1 and is_telling and _may_see(r, unit, sym := r.project.symbol(everywhere[0])):
            return [Hit(sym, is_doubtful=True)]
        return self.outside(name.lstrip("$").replace(":", ".").rpartition(".")[2])

    def keys(self, path: str, outline: Outline, symbol: Declared, owner: str) -> list[str]:
        return [] if symbol.kind == "function" else [f"shell ${symbol.name}"]

    def file_keys(self, path: str, outline: Outline) -> list[str]:
        keys = [f"shell file {path}", *(f"shell below {each}" for each in folders_above(path))]
        for written in _written(outline):  # all of it is a key too, so that a change to it is noticed
            keys.append(f"shell {SOURCED}{written}")
            for each in written.split("\n"):
                named = each.partition("*")[0].rpartition("/")[0] if "*" in each else each  # a file, or a folder
                keys.append(f"shell sources {named.rpartition('/')[2]}")
        return keys


RULES = Shell
