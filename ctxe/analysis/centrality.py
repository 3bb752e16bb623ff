"""Which symbols the rest of the code leans on."""

from collections.abc import Mapping

from ctxe.analysis.pagerank import WeightedEdges, pagerank
from ctxe.graph.rows import REFERENCE_KINDS
from ctxe.indexing.view import Index

WITHIN_A_FILE = 0.5
KIND_WEIGHTS = {"type": 0.1, "value": 0.3}
# Along the references alone, rank drains into small types and helpers. Some flows back to the code that drives them.
BACKWARDS = 0.5


def centrality(index: Index, seeds: Mapping[int, float] | None = None) -> dict[int, float]:
    """PageRank by symbol ID over the bound references of the analysed code; with seeds, as seen from those symbols."""
    key = index.workspace.scope, repr(index.settings.attributes)
    edges = index.catalog.derived(("edges", key), lambda: _edges(index))
    return pagerank(edges, seeds) if seeds else index.catalog.derived(("centrality", key), lambda: pagerank(edges))


def _edges(index: Index) -> WeightedEdges:
    import numpy as np

    edges = index.graph.edges("high")
    analysed = [file.id for file in index.files.values() if index.attributes.activates(file.attribute, "analysis")]
    keep = (edges.kind != REFERENCE_KINDS.index("import")) & (edges.source != edges.target)
    if analysed:
        keep &= np.isin(edges.source_file, analysed)
    # Code outside any symbol votes as its file. Repeats count less and less, and a use from another file more.
    sources = np.where(edges.source == 0, -edges.source_file.astype(np.int64), edges.source)
    weights = np.sqrt(edges.count) * np.where(edges.source_file == edges.target_file, WITHIN_A_FILE, 1.0)
    weights *= np.array([KIND_WEIGHTS.get(kind, 1.0) for kind in REFERENCE_KINDS])[edges.kind]
    back = keep & (edges.kind == REFERENCE_KINDS.index("call"))
    return (
        np.concatenate([sources[keep], edges.target[back]]),
        np.concatenate([edges.target[keep], sources[back]]),
        np.concatenate([weights[keep], weights[back] * BACKWARDS]),
    )
