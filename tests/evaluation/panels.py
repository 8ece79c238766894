import numpy as np
import pandas as pd

from finanomaly.statements.panel import Panel


def persistent_ratios(firms=500, signal=2.0):
    """A firm is misstated in every year or in none, and has ratios of its own that persist."""
    random = np.random.default_rng(0)
    firm = np.repeat(np.arange(firms), 6)
    label = (random.random(firms) < 0.3)[firm]
    values = random.normal(size=(firms, 6))[firm] + random.normal(0, 0.05, (len(firm), 6))
    values[:, 0] += signal * label
    rows = pd.DataFrame(values, columns=list("abcdef"))
    return Panel.from_frame(rows.assign(firm=firm, period=2015 + rows.index % 6, label=label))
