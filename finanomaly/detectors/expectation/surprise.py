"""From differences to the anomaly index."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from finanomaly.arrays import Floats, Mask
from finanomaly.detectors.expectation.forecaster import Forecaster
from finanomaly.detectors.expectation.lines import in_currency, largest_amount
from finanomaly.detectors.expectation.norms import medians, range_stretches, shrunk_medians
from finanomaly.features.peers import PeerGroups
from finanomaly.features.reports import Reports

_NORM_ROWS = 20_000
# The normal score at the end of a 90% range.
_RANGE_END = 1.645
# Every report counts one more line, this surprising, so that a few lines can't score extremely.
_ORDINARY_SURPRISE = 0.3


def _differences(forecaster: Forecaster, reports: Reports) -> tuple[Floats, Mask]:
    """Each line's difference, and whether it has a past.

    Dividing by the root of the range judges it half against the firm's own range and half against
    everyone's: figures that always swing are excused only in part.
    """
    forecast, lines = forecaster.forecast(reports), forecaster.profiler.lines
    actual, profiles = forecaster.profiler.statements(reports), forecast.profiles
    # Size is no anomaly, so a firm with no history is judged as if it were the size expected.
    resize = largest_amount(lines, forecast.expected.middle) / largest_amount(lines, actual)
    resized = ~profiles.has_size[:, None] & in_currency(lines)
    distances, ranges = forecast.distances(np.where(resized, actual * resize[:, None], actual))
    return distances / np.sqrt(ranges), profiles.has_past


def _surprises(differences: Floats, has_past: Mask, scales: Floats) -> Floats:
    """Half the square of a small standardised difference, and no more than a large one itself."""
    standard = _RANGE_END * differences / np.where(has_past, scales[1], scales[0])
    return np.asarray(np.hypot(1, standard) - 1)


def _log_mean(surprises: Floats) -> Floats:
    lines = np.count_nonzero(~np.isnan(surprises), axis=1)
    mean = (np.nansum(surprises, axis=1) + _ORDINARY_SURPRISE) / (lines + 1)
    return np.where(lines > 0, np.log(mean), np.nan)


@dataclass(frozen=True)
class Yardstick:
    """`scales` standardise differences. `usual` is the log of the typical mean surprise, in
    parts: one for each period, each size band and each sector."""

    scales: Floats
    groups: PeerGroups
    usual: list[Floats]

    @classmethod
    def fit(cls, forecaster: Forecaster, held_out: Reports, reports: Reports, seed: int) -> Self:
        scales = range_stretches(*_differences(forecaster, held_out))
        sample = reports.sample(_NORM_ROWS, seed)
        groups, usual = PeerGroups.fit(sample), []
        left = _log_mean(_surprises(*_differences(forecaster, sample), scales))[:, None]
        for members, count in zip(groups.members(sample), groups.counts, strict=True):
            overall = medians(left)
            usual.append(
                np.concat([shrunk_medians(left[members == g], overall) for g in range(count)])
            )
            left = left - usual[-1][members, None]
        return cls(scales, groups, usual)

    def surprises(self, forecaster: Forecaster, reports: Reports) -> tuple[Floats, Mask]:
        """Reports × lines: what each line adds to the index, and whether it has a past."""
        differences, has_past = _differences(forecaster, reports)
        return _surprises(differences, has_past, self.scales), has_past

    def index(self, forecaster: Forecaster, reports: Reports) -> Floats:
        """The mean surprise, over that of a typical firm of the same period, size and sector."""
        logs = _log_mean(self.surprises(forecaster, reports)[0])
        for members, usual in zip(self.groups.members(reports), self.usual, strict=True):
            logs -= usual[members]
        return np.exp(logs)
