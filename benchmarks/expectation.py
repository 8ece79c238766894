"""Measure the expectation's errors, ranges, stages and training time, as Markdown tables.

Half the firms train, up to a cut-off. After it, a sixth validate and a third test.
"""

import argparse
import os
import sys
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from quality_tables import markdown

from finanomaly.arrays import Floats
from finanomaly.detectors.expectation.alignment import CHOICES
from finanomaly.detectors.expectation.lines import Expected, figures, lines_of
from finanomaly.detectors.expectation.profiles import Profiler, Profiles
from finanomaly.detectors.expectation.simple import simple_expectation
from finanomaly.detectors.model import train
from finanomaly.features.reports import Reports
from finanomaly.statements.panel import Panel

CUTOFFS = {"us_hospitals": 2019, "us_failures": 2011}
STAGES = ("transformer", "alignment", "gan")
VARIANTS = {
    "No stage": (),
    "Transformer": ("transformer",),
    "Transformer, alignment": ("transformer", "alignment"),
    "Transformer, GAN": ("transformer", "gan"),
    "All three": STAGES,
}
ERROR_HEADINGS = [
    *("Method", "Validation error", "Test error", "Against peer growth"),
    *("In range", "In range, no history"),
]
STAGE_HEADINGS = ["Stages", "Alignment rate", "Matched", "Parameters", "Training", "Scoring"]
# A title, a preset and the settings that differ from it.
Variant = tuple[str, str, dict[str, object]]
MOST_TRAINING_SECONDS, RESAMPLES, SEED = 300, 200, 0


def load(name: str) -> Panel:
    folder = os.environ.get("FINANOMALY_TEST_DATA") or sys.exit("Set FINANOMALY_TEST_DATA.")
    return Panel.from_frame(pd.read_parquet(Path(folder, "panels", f"{name}.parquet")))


@dataclass(frozen=True)
class Split:
    """`later` holds the validation and the test reports, which `is_test` tells apart."""

    everyone: Reports
    training: Panel
    later: Reports
    is_test: np.ndarray

    @classmethod
    def of(cls, panel: Panel, cutoff: int) -> "Split":
        sixth = panel.rows["firm"].map(lambda firm: zlib.crc32(firm.encode()) % 6).to_numpy()
        test, unseen = sixth % 3 == 0, (sixth % 3 == 0) | (sixth == 1)
        everyone = Reports.of(panel)
        later = everyone.subset((unseen & (panel.steps > cutoff))[everyone.positions])
        training = panel.subset(~unseen & (panel.steps <= cutoff))
        return cls(everyone, training, later, test[later.positions])

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.training)

    @cached_property
    def actual(self) -> Floats:
        return figures(self.lines, self.later)

    @cached_property
    def last(self) -> Floats:
        return figures(self.lines, self.later.earlier(1))

    @cached_property
    def peer_growth(self) -> Floats:
        """Last period at the sector's median growth in the training years."""
        reports = Reports.of(self.training)
        last = figures(self.lines, reports.earlier(1))
        growth = pd.DataFrame(figures(self.lines, reports) / np.where(last > 0, last, np.nan))
        by_sector = growth.groupby(reports.text("sector")).median()
        rates = by_sector.reindex(self.later.text("sector")).fillna(growth.median())
        return self.last * rates.to_numpy()

    def errors(self, expected: Floats) -> Floats:
        """Over total assets, for every amount that has a figure for last period."""
        errors = np.abs(self.actual - expected) / self.later.amount("total_assets")[:, None]
        return np.where(np.isnan(self.last), np.nan, errors)


def boosted_trees(split: Split) -> Floats:
    """One regressor a line, with the network's inputs and target."""

    def inputs(profiles: Profiles) -> Floats:
        return np.hstack([part.reshape(len(part), -1) for part in profiles.inputs])

    reports = Reports.of(split.training)
    profiler = Profiler.fit(reports, columns_in_profile=False)
    taught, asked = profiler.profiles(reports), profiler.profiles(split.later)
    moves, predicted = taught.moves(profiler.statements(reports)), []
    for line in range(len(profiler.lines)):
        rows = taught.has_past[:, line] & ~np.isnan(moves[:, line])
        trees = LGBMRegressor(
            objective="l1", max_bin=63, colsample_bytree=0.5, random_state=SEED, verbose=-1
        )
        predicted.append(trees.fit(inputs(taught)[rows], moves[rows, line]).predict(inputs(asked)))
    return asked.figures(np.column_stack(predicted))


def against_peer_growth(split: Split, errors: Floats) -> str:
    """The change in the test error, with a 95% interval from resampling firms."""
    both = np.stack([errors, split.errors(split.peer_growth)])[:, split.is_test]
    firms = pd.factorize(split.later.firm_codes[split.is_test])[0]

    def change(times_drawn: np.ndarray) -> float:
        ours, theirs = np.nanmedian(both.repeat(times_drawn[firms], axis=1), axis=(1, 2))
        return ours / theirs - 1

    count = firms.max() + 1
    draws = np.random.default_rng(SEED).multinomial(count, [1 / count] * count, RESAMPLES)
    low, high = np.quantile([change(drawn) for drawn in draws], [0.025, 0.975])
    return f"{change(np.ones(count, int)):+.1%} ({low:+.1%} to {high:+.1%})"


def error_row(title: str, split: Split, expected: Expected | Floats) -> list[str]:
    has_range = isinstance(expected, Expected)
    errors = split.errors(expected.middle if has_range else expected)
    medians = [f"{np.nanmedian(errors[rows]):.2%}" for rows in (~split.is_test, split.is_test)]
    coverage = ["–", "–"]
    if has_range:
        inside = (expected.low <= split.actual) & (split.actual <= expected.high)
        tested = split.is_test[:, None] & ~np.isnan(split.actual)
        coverage = [f"{inside[c].mean():.1%}" for c in (tested, tested & np.isnan(split.last))]
    return [title, *medians, against_peer_growth(split, errors), *coverage]


def matched(split: Split, expected: Expected) -> float:
    """How often the nearest of `CHOICES` test statements to the expected one is the firm's own."""
    rows = np.random.default_rng(SEED).permutation(np.flatnonzero(split.is_test))
    rows = rows[: len(rows) - len(rows) % CHOICES].reshape(-1, CHOICES)
    unit = np.nanmedian(np.abs(split.actual), axis=0) / 10
    wanted, offered = (np.arcsinh(table / unit)[rows] for table in (expected.middle, split.actual))
    distances = np.nanmean(np.abs(wanted[:, :, None] - offered[:, None]), axis=-1)
    return float(np.mean(distances.argmin(axis=-1) == np.arange(CHOICES)))


def variants(epochs: int | None, published_epochs: int) -> Iterator[Variant]:
    """Where the stages' epochs are capped, the default also gets a row at full length."""
    cap = {"epochs": epochs} if epochs else {}
    if cap:
        yield "Default", "default", {}
    for title, stages in VARIANTS.items():
        switches = {stage: stage in stages for stage in STAGES}
        yield title + f", {epochs} epochs" * bool(cap), "default", switches | cap
    yield f"`published`, {published_epochs} epochs", "published", {"epochs": published_epochs}


def compare(name: str, cutoff: int, compared: Iterator[Variant]) -> None:
    split, stage_rows = Split.of(load(name), cutoff), []
    simple = simple_expectation(split.everyone, split.later)
    error_rows = [
        error_row("Same as last period", split, split.last),
        error_row("Peer growth, frozen at fit", split, split.peer_growth),
        error_row("Boosted trees", split, boosted_trees(split)),
        error_row("Simple expectation (current peers)", split, simple),
    ]
    for title, preset, settings in compared:
        started = time.process_time()
        model = train(split.training, "expectation", preset=preset, settings=settings, seed=SEED)
        trained = time.process_time()
        expected, facts = model.detector.expected(split.later), model.detector.summary.facts
        seconds = [f"{trained - started:.0f} s", f"{time.process_time() - trained:.1f} s"]
        rates = [facts.get("Alignment rate", "–").split()[0], f"{matched(split, expected):.0%}"]
        error_rows.append(error_row(title, split, expected))
        stage_rows.append([title, *rates, facts["Parameters"], *seconds])
        print(*error_rows[-1], *stage_rows[-1][1:], facts["Epochs"], sep=" | ", file=sys.stderr)
    print(f"{name}: {len(split.training):,} training reports to {cutoff},", end=" ")
    print(f"{np.sum(~split.is_test):,} validation and {np.sum(split.is_test):,} test reports\n")
    print(markdown(ERROR_HEADINGS, error_rows), markdown(STAGE_HEADINGS, stage_rows), sep="\n\n")


def time_default() -> None:
    panel = load("us_hospitals")
    started, cpu_started = time.perf_counter(), time.process_time()
    train(panel, "expectation", seed=SEED)
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    print(f"The default trains on {len(panel):,} reports in {seconds:.0f} s ({cpu:.0f} s of CPU).")
    if seconds > MOST_TRAINING_SECONDS:
        sys.exit(f"That is over the limit of {MOST_TRAINING_SECONDS} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--panel", action="append", choices=list(CUTOFFS))
    parser.add_argument("--cutoff", type=int, help="the last training year")
    parser.add_argument("--epochs", type=int, help="cap the epochs of the stages compared")
    parser.add_argument("--published-epochs", type=int, default=8, help="the paper has 80")
    parser.add_argument("--time", action="store_true", help="only time the default's training")
    wanted = parser.parse_args()
    if wanted.time:
        return time_default()
    for name in wanted.panel or CUTOFFS:
        compare(
            name, wanted.cutoff or CUTOFFS[name], variants(wanted.epochs, wanted.published_epochs)
        )
    return None


if __name__ == "__main__":
    main()
