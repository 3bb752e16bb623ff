"""What makes the code run once it has started: routes, jobs and events."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ctxe.graph.rows import Entry
from ctxe.indexing.attributes import PRODUCTION
from ctxe.indexing.view import Index
from ctxe.overview.items import Item, first_of_each, in_the_code, is_product, quoted
from ctxe.store.rows import Match

# Work that runs on a timer or beside the requests, and that no sender is joined to.
_MARKS_THE_NEXT = (
    r"^\s*@(?:Scheduled|Cron|Interval|(?:\w+\.)?(?:shared_task|\w*periodic_task|task|actor|scheduled_job))\b"
)
_IS_ONE = (
    r"\bclass \w+[^=]*(?::|extends|implements|<|,) *(?:\w+(?:\.|::))?"
    r"(?:BackgroundService|IHostedService|IJob|ShouldQueue|ApplicationJob|WorkerHost|CoroutineWorker)\b|"
    r"^\s*(?:use Oban\.Worker|include Sidekiq::(?:Job|Worker))|\bclass \w+(?:Worker|Job)\b"
)
_STARTS_ONE = (
    r"\b(?:cron\.schedule|new CronJob|\w*[cC]ron\w*\.(?:AddFunc|AddJob|MustAdd)|"
    r"[sS]cheduler\.(?:AddFunc|AddJob|add_job)|RecurringJob\.AddOrUpdate|schedule->(?:command|job|call)|"
    r"Schedule::(?:command|job|call)|time\.NewTicker|time::interval|scheduleAtFixedRate|scheduleWithFixedDelay|"
    r"schedule(?:FixedRate|FixedDelay|Cron)Task)\("
)
_NAMES_ONE = r"""^\s*(?:async_task\(|schedule\(|["']task["']: *)?["'](\w+(?:\.\w+)*\.tasks\.\w+)["']"""  # by its path
_FOLDER_OF_JOBS = re.compile(r"(?i)(?:^|/)(?:jobs|workers|cron|runners?)/")
_RUNS = re.compile(r"(?i)(?:run|execute|perform|handle|process|work)(?:internal)?(?:async)?")
_NO_STEP = re.compile(r"api|v[0-9]\w*|rest|[{:<*].*|")


def _entries(index: Index, *kinds: str) -> list[Entry]:
    return [it for it in index.graph.entries() if it.kind in kinds and is_product(index, it.path)]


def route_groups(index: Index) -> dict[str, list[Entry]]:
    """By the first step of their paths that says what they are about, or by their service. The largest come first."""
    groups = defaultdict(list)
    for entry in {it.label: it for it in reversed(_entries(index, "route", "rpc"))}.values():
        if entry.kind == "rpc":
            groups[re.split(r"[./](?=[^./]*$)", entry.label)[0]].append(entry)
            continue
        steps = entry.label.partition(" ")[2].split("/")
        end = next((at for at, step in enumerate(steps) if not _NO_STEP.fullmatch(step)), 0)
        groups["/".join(steps[: end + 1]) or "/"].append(entry)
    return {name: own[::-1] for name, own in sorted(groups.items(), key=lambda it: (-len(it[1]), it[0]))}


def routes(index: Index) -> list[Item]:
    def described(own: list[Entry]) -> str:
        kind = "remote calls" if own[0].kind == "rpc" else "routes"
        return f"{len(own)} {kind}" if own[1:] else quoted(own[0].label, own[0].path)

    return [Item(name, described(own), own[0].path, own[0].line) for name, own in route_groups(index).items()]


def events(index: Index) -> list[Item]:
    return first_of_each(_handled(index, "event"), lambda it: it.name)


def jobs(index: Index) -> list[Item]:
    """A class that is a job stands for its file's handlers and timers."""
    classes = [_named(index, match, is_next=False) for match in in_the_code(index, _IS_ONE)]
    classes = [it for it in classes if not _serves_or_sets_up(index, it)]
    classes += _in_folders_of_jobs(index)
    others = [*_handled(index, "job"), *(_named(index, it, is_next=True) for it in in_the_code(index, _MARKS_THE_NEXT))]
    others += [_named(index, it, quoted(it.text, it.path), is_next=False) for it in in_the_code(index, _STARTS_ONE)]
    others += _named_by_a_string(index)
    taken = {item.path for item in classes}
    found = [*classes, *(item for item in others if item.path not in taken)]
    return first_of_each(found, lambda it: (it.path, it.line if it.detail else it.name))


def _named_by_a_string(index: Index) -> Iterator[Item]:
    """A schedule may be set up anywhere, such as in a migration."""
    lines = (it.text for it in index.grep(_NAMES_ONE) if index.files[it.path].attribute == PRODUCTION)
    for dotted in dict.fromkeys(name for line in lines for name in re.findall(_NAMES_ONE, line)):
        module, _, name = dotted.rpartition(".")
        found = (it for it in index.graph.named(name) if it.path.endswith(f"{module.replace('.', '/')}.py"))
        yield from (Item(name, "", it.path, it.line) for it in found if it.kind == "function")


def _serves_or_sets_up(index: Index, item: Item) -> bool:
    """A web server has workers too, and a hosted service that never waits only runs at the start."""
    text = index.source(item.path)
    runs_once = "IHostedService" in text and not re.search(r"Timer|Delay|[Ss]chedul|\+=", text)
    return runs_once or bool(re.search(r"(?i)unicorn|uvicorn", text))


def _in_folders_of_jobs(index: Index) -> Iterator[Item]:
    """The types there that can be run."""
    symbols = index.graph.in_files(*(it for it in index.files if _FOLDER_OF_JOBS.search(it) and is_product(index, it)))
    runnable = {(it.path, it.qualified.rpartition(".")[0]) for it in symbols if _RUNS.fullmatch(it.name)}
    for symbol in symbols:
        is_concrete = symbol.kind in ("class", "struct") and "abstract" not in symbol.signature
        if is_concrete and (symbol.path, symbol.qualified) in runnable:
            yield Item(symbol.qualified, "", symbol.path, symbol.line)


def _handled(index: Index, kind: str) -> Iterator[Item]:
    entries = _entries(index, kind)
    handlers = index.graph.symbols(entry.handler for entry in entries)
    for entry in (it for it in entries if it.handler in handlers):
        handler = handlers[entry.handler]
        if kind == "job":
            yield Item(handler.qualified, "", handler.path, handler.line)
        else:
            name = entry.label or handler.qualified
            yield Item(name, "" if name in handler.qualified else f"`{handler.qualified}`", handler.path, handler.line)


def _named(index: Index, match: Match, detail: str = "", *, is_next: bool) -> Item:
    symbols = index.graph.in_files(match.path)
    following = next((it for it in symbols if it.line >= match.line), None) if is_next else None
    symbol = following or index.graph.at(match.path, match.line)
    name = symbol.qualified if symbol else match.path.rpartition("/")[2]
    return Item(name, detail, match.path, following.line if following else match.line)
