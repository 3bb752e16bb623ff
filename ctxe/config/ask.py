"""Settings of the chat model and of Ask."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ctxe.config.section import Section

Effort = Literal["min", "medium", "high"]
Reasoning = Literal["none", "minimal", "low", "medium", "high"]
Count = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(gt=0)]
SMALLEST_WINDOW = 2048


class ModelSettings(Section, frozen=True):
    name: str | None = None
    api_base: str | None = None
    # Unset, both come from litellm's catalogue.
    context_tokens: Annotated[int, Meta(ge=SMALLEST_WINDOW)] | None = None
    tool_calling: bool | None = None
    max_output_tokens: Count | None = None  # for one reply, thinking included
    reasoning_effort: Reasoning | None = None  # unset: the provider's own default
    planning_reasoning_effort: Reasoning | None = None  # for the plan and the choice. Unset: low, if that is less.
    timeout_s: Amount = 180.0  # of silence, before a reply or within it
    retries: Annotated[int, Meta(ge=0, le=20)] = 4


class Limits(Section, frozen=True):
    """Where an Ask stops investigating and answers from what it has. The defaults are those of effort min."""

    max_tokens: Count = 60_000
    max_cost_usd: Amount = 0.5
    max_seconds: Amount = 300.0


class MediumLimits(Limits, frozen=True):
    max_tokens: Count = 200_000
    max_cost_usd: Amount = 1.5
    max_seconds: Amount = 600.0


class HighLimits(Limits, frozen=True):
    max_tokens: Count = 2_000_000
    max_cost_usd: Amount = 10.0
    max_seconds: Amount = 3600.0


class AskSettings(Section, frozen=True):
    effort: Effort = "min"
    second_reader: bool | None = None  # unset: at medium and high
    workers: Count = 4  # Asks that run at once, over all workspaces; the rest queue
    daily_tokens: Count | None = None
    daily_cost_usd: Amount | None = None
    min: Limits = msgspec.field(default_factory=Limits)
    medium: MediumLimits = msgspec.field(default_factory=MediumLimits)
    high: HighLimits = msgspec.field(default_factory=HighLimits)

    def limits(self, effort: Effort) -> Limits:
        return {"min": self.min, "medium": self.medium, "high": self.high}[effort]
