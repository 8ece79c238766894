"""Files to a checked Panel."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from finanomaly.statements.panel import Panel
from finanomaly.statements.reading.options import ReadOptions


def read_statements(
    paths: Sequence[Path], options: ReadOptions | None = None, labels: Path | None = None
) -> Panel:
    """Read tables that are already in the vocabulary."""
    frames = []
    for path in paths:
        if path.suffix == ".parquet":
            frame = pd.read_parquet(path)
        else:
            frame = pd.read_csv(path, dtype={"firm": str, "sector": str, "period": str})
        frames.append(frame.assign(source_file=path.name, source_row=frame.index + 2))
    rows = pd.concat(frames).replace([np.inf, -np.inf], np.nan)
    simulated = "simulated" in rows and bool(rows.pop("simulated").any())
    return Panel.from_frame(rows, simulated=simulated)
