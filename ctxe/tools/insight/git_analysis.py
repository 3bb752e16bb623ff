"""git_analysis: a review of a change."""

from typing import Annotated

from msgspec import Meta

from ctxe.analysis import review
from ctxe.analysis.changes import uncommitted
from ctxe.indexing.current import open_index
from ctxe.query.selection import analysed
from ctxe.roots.git import in_repository
from ctxe.system.errors import CtxeError
from ctxe.system.hints import hint
from ctxe.tools.base import BaseRequest, Call, check_text
from ctxe.tools.insight.shared import Attributes, Limit, Report
from ctxe.tools.navigate.shared import Folder


class Request(BaseRequest, frozen=True, kw_only=True):
    """Review the changes since a git revision for duplicated functions, names at odds with the codebase's, and changed
    complexity. For what they break, use check_changes."""

    base: Annotated[str, Meta(description="The revision to compare the files with.")] = "HEAD"
    path: Folder = None
    attributes: Attributes = []
    similarity_threshold: Annotated[float, Meta(ge=0.3, le=1, description="From which a function is a copy.")] = 0.8
    limit: Limit = 20

    def __post_init__(self) -> None:
        check_text("base", self.base, 512)


class Reply(Report, kw_only=True):
    totals: dict[str, int]
    duplicates: list[review.Finding]
    naming: list[review.Finding]
    metrics: list[review.Finding]


def run(request: Request, call: Call) -> Reply:
    if not in_repository(root := call.workspace.root):
        raise CtxeError(
            "NO_GIT", f"{root} is not in a git repository, so there is no change. Try {hint('code_insight')}."
        )
    with open_index(call.workspace, call.settings, graph=True) as index:
        files = analysed(index, request.attributes).files
        changed = uncommitted(index, request.base, [index.checked_path(request.path)]).files
        changes = [change for change in changed if change.path in files]
        symbols = index.graph.in_files(*files) if changes else []
        found = {
            "duplicates": list(review.duplicates(index, changes, symbols, request.similarity_threshold)),
            "naming": list(review.odd_names(index, changes, symbols)),
            "metrics": review.changed_metrics(changes),
        }
    totals = {"files": len(changes), "files_deleted_or_not_analysed": len(changed) - len(changes)}
    return Reply(
        totals=totals | {name: len(findings) for name, findings in found.items()},
        duplicates=found["duplicates"][: request.limit],
        naming=found["naming"][: request.limit],
        metrics=found["metrics"][: request.limit],
    )
