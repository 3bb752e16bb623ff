"""A record as Markdown, for a pull request or a wiki."""

import re

from ctxe.records.citations import inert, rewrite
from ctxe.reports.report import Exhibit, Report


def as_markdown(report: Report) -> str:
    exhibits = report.exhibits

    def citation(chunk_id: int) -> str:
        url = exhibits[chunk_id].url if chunk_id in exhibits else None
        return f"[[{chunk_id}]]({url})" if url else f"[{chunk_id}]"

    blocks = [f"# {_line(report.record.query)}", _line(" · ".join(report.facts))]
    blocks += [f"> {_line(warning)}" for warning in report.warnings]
    blocks.append(rewrite(inert(report.record.answer), citation))
    blocks.append(report.verdicts)
    blocks += ["## Evidence"] if report.direct else []
    for exhibit in report.direct:
        content = exhibit.evidence.content
        fence = "`" * max(3, _longest_ticks(content) + 1)
        language = re.sub(r"\W", "", exhibit.evidence.language)
        blocks += [f"### {_label(exhibit)}", _line(exhibit.change), f"{fence}{language}\n{content}\n{fence}"]
    if report.related:
        listed = (f"- {_label(exhibit)} {_line(exhibit.change)}".rstrip() for exhibit in report.related)
        blocks += ["## Related", "\n".join(listed)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _label(exhibit: Exhibit) -> str:
    place = f"[{_code(exhibit.place)}]({exhibit.url})" if exhibit.url else _code(exhibit.place)
    symbol = f" {_code(exhibit.evidence.symbol)}" if exhibit.evidence.symbol else ""
    return f"[{exhibit.evidence.chunk_id}] {place}{symbol}"


def _line(text: str) -> str:
    return inert(" ".join(text.split()))


def _code(text: str) -> str:
    ticks, padding = "`" * (_longest_ticks(text) + 1), " " * ("`" in text)
    return f"{ticks}{padding}{' '.join(text.split())}{padding}{ticks}"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
