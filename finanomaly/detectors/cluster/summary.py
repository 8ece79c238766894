"""What the model card says about a clustering."""

import numpy as np

from finanomaly.arrays import Floats, Ints
from finanomaly.detectors.cluster.quality import calinski_harabasz, purity, silhouette
from finanomaly.wording import counted, number, percent

GIANT_SHARE, WEAK_SILHOUETTE = 0.9, 0.25
_SILHOUETTE_ROWS = 800


def describe(
    points: Floats, members: Ints, labels: Floats, folded: int
) -> tuple[dict[str, str], tuple[str, ...]]:
    """Facts and limits, from cases in random order."""
    shares = np.bincount(members) / len(members)
    filled = np.where(np.isnan(points), np.float64(0), points)
    width = silhouette(filled[:_SILHOUETTE_ROWS], members[:_SILHOUETTE_ROWS])
    measures = {
        "Silhouette (sampled)": width,
        "Calinski–Harabasz": calinski_harabasz(filled, members),
    }
    facts = {
        "Clusters": f"{len(shares)} ({', '.join(percent(share) for share in shares)} of reports)",
        **{name: number(value) for name, value in measures.items() if np.isfinite(value)},
        **_purity_fact(labels, members),
    }
    if folded:
        facts["Folded into a neighbour"] = counted(folded, "tiny cluster")
    return facts, _limits(shares[0], width)


def _purity_fact(labels: Floats, members: Ints) -> dict[str, str]:
    known = ~np.isnan(labels)
    if len(np.unique(labels[known])) < 2:
        return {}
    found, unclustered = (purity(labels[known], each[known]) for each in (members, 0 * members))
    return {"Purity": f"{found:.3f} (with no clustering, {unclustered:.3f})"}


def _limits(largest_share: float, width: float) -> tuple[str, ...]:
    if largest_share >= GIANT_SHARE:
        return (
            f"One cluster holds {percent(largest_share)} of the reports, so the index is in effect "
            "the distance from one average firm. A high silhouette is then no sign of quality.",
        )
    if width < WEAK_SILHOUETTE:
        return ("The clusters overlap: read them as broad types of firm, not distinct groups.",)
    return ()
