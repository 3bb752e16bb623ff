"""Telling that nothing in the index answers a query.

The weights are a logistic fit that tells a corpus's own queries from those of other corpora. The thresholds call about
one real query in forty weak, and such a query still gets its best few results.
"""

import math

import numpy as np

from ctxe.search.corpus import Floats, Rows
from ctxe.search.lexical import Matches
from ctxe.search.query import Query

WELL_COVERED = 0.9
MAX_WORDS = 12  # past this, a longer query is no harder for one chunk to cover


def is_weak(query: Query, found: Matches, cosines: Floats | None, rows: Rows, files: Rows) -> bool:
    covered = float(found.covered[rows].max())
    if covered >= WELL_COVERED or found.defines[rows].max() >= 1:
        return False
    words = math.log1p(min(MAX_WORDS, sum(concept.weight == 1 and not concept.joined for concept in query.concepts)))
    named = float(found.file_name_share[files].max())
    if cosines is None or np.isnan(cosines[rows]).mean() > 0.5:
        return 6.5 * covered + 3.3 * words + 4.0 * named < 8.6
    usual = float(np.nanmedian(cosines))  # some models put every pair of texts close together
    nearest = (float(np.nanmax(cosines[rows])) - usual) / max(1 - usual, 1e-6)
    return 4.0 * covered + 1.6 * words + 2.5 * named + 12.0 * nearest < 9.25
