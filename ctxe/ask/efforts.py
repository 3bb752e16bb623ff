"""What each effort may use."""

from dataclasses import dataclass

from ctxe.config.ask import Effort
from ctxe.records.record import Record

MAX_ACTIONS = 8
UNCHOSEN_BYTES = 10_000  # of code in the first prompt, when the candidates are too few for a menu


@dataclass(frozen=True)
class Allowance:
    rounds: int
    leads_bytes: int  # of code that the scout gathers; what is not shown is named
    menu_bytes: int
    first_bytes: int  # of code in the first prompt that has any
    round_bytes: int  # of results from one round
    prompt_tokens: int  # a larger window is left unused: every round pays for the whole prompt again
    words: int
    words_of_a_part: int  # where that comes to more


ALLOWANCES: dict[Effort, Allowance] = {
    # Another round sends everything again, so it pays to give the first one room for all that the model chose.
    "min": Allowance(3, 30_000, 4_400, 32_000, 26_000, 32_000, 400, 90),
    "medium": Allowance(6, 40_000, 8_000, 36_000, 26_000, 40_000, 600, 110),
    "high": Allowance(48, 50_000, 8_000, 36_000, 26_000, 40_000, 900, 140),
}


def rounds_of(record: Record) -> int:
    """Inquiries share the rounds that the plan has left."""
    rounds = ALLOWANCES[record.effort].rounds
    return rounds if record.siblings == 1 else (rounds - 1) // record.siblings


def words_of(record: Record) -> int:
    allowance = ALLOWANCES[record.effort]
    return max(allowance.words // record.siblings, allowance.words_of_a_part * len(record.parts))
