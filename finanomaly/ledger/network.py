"""The autoencoder on one-hot attributes. Importing this loads TensorFlow."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from finanomaly.arrays import Floats, Ints
from finanomaly.detectors.autoencoder.network import Bottleneck
from finanomaly.detectors.contract import OnProgress, Progress
from finanomaly.detectors.neural.backend import Tensor, tf
from finanomaly.detectors.neural.batches import Batch, in_chunks
from finanomaly.detectors.neural.loop import minimising, run_epochs
from finanomaly.detectors.neural.network import new_network, predictor
from finanomaly.ledger.settings import MOST_COLUMNS, LedgerSettings

# A value gets its own column once it has either this many uses or this share of the entries.
_FEWEST_USES, _SMALLEST_SHARE = 20, 0.01
_HELD_OUT, _MOST_HELD_OUT, _FEWEST_BATCHES, _ROWS_AT_ONCE = 0.1, 4096, 20, 1024


class EntryNetwork(Bottleneck):
    """Rebuilds hidden values from the others. Shown them all, it would copy odd ones too.

    It takes entries as a code for each attribute, so that only one batch is ever one-hot.
    """

    def __init__(self, widths: list[int], settings: LedgerSettings) -> None:
        sizes = settings.units, settings.bottleneck
        super().__init__(sum(widths), sizes, one_hot=True, dropout=settings.hidden_share)
        self.widths = tuple(widths)

    def entry_loss(self, codes: Tensor, training: bool) -> Tensor:
        """The mean cross-entropy of the values that were hidden."""
        shown = self.hide(tf.ones(tf.shape(codes)), training=training) > 0
        hidden = tf.cast(~shown, tf.float32)
        total = tf.reduce_sum(hidden * self._cross_entropies(codes, shown))
        return tf.math.divide_no_nan(total, tf.reduce_sum(hidden))

    def surprises(self, codes: Tensor) -> Tensor:
        """Entries × attributes: the cross-entropy of each value, when it alone is hidden."""
        all_but_one = ~np.eye(len(self.widths), dtype=bool)
        columns = [self._cross_entropies(codes, shown)[:, n] for n, shown in enumerate(all_but_one)]
        return tf.stack(columns, axis=1)

    def _cross_entropies(self, codes: Tensor, shown: Tensor) -> Tensor:
        inputs = tf.unstack(tf.where(shown, codes, -1), len(self.widths), axis=1)
        one_hot = tf.concat(list(map(tf.one_hot, inputs, self.widths)), axis=1)
        logits = tf.split(self._outputs(one_hot, training=False), self.widths, axis=1)
        cross_entropy = tf.nn.sparse_softmax_cross_entropy_with_logits
        return tf.stack(list(map(cross_entropy, tf.unstack(codes, axis=1), logits)), axis=1)


def reconstruction_errors(
    attributes: pd.DataFrame, settings: LedgerSettings, seed: int, on_progress: OnProgress
) -> pd.DataFrame:
    """Train on the entries, and give the error of each on each attribute.

    An error counts only beyond that of guessing by frequency, which a value's rarity explains.
    """
    codes = np.column_stack([_columns(values) for _, values in attributes.items()])
    # Sorted patterns make the result the same in any order of rows.
    patterns, pattern_of = np.unique(codes, axis=0, return_inverse=True)
    order = np.random.default_rng(seed).permutation(np.sort(pattern_of))
    held_out, learnt = np.split(order, [min(int(_HELD_OUT * len(order)), _MOST_HELD_OUT)])
    widths = (patterns.max(axis=0) + 1).tolist()
    network = new_network(lambda: EntryNetwork(widths, settings), seed)
    surprises = predictor(network.surprises, _ROWS_AT_ONCE)
    run_epochs(
        network,
        minimising(network.entry_loss, network, settings),
        lambda random: _epoch(patterns, learnt, settings, random),
        lambda: float(surprises(patterns[held_out]).mean()),
        settings,
        seed=seed,
        on_progress=on_progress,
    )
    on_progress(Progress("Scoring every entry", 0.95))
    errors: Floats = surprises(patterns)[pattern_of]
    for number, (_, values) in enumerate(attributes.items()):
        beyond_rarity = errors[:, number] + np.log(_uses(codes[:, number]) / len(codes))
        # A value used n times can't show that a combination is more than n times too rare.
        errors[:, number] = -np.logaddexp(-beyond_rarity, -np.log(_uses(values.cat.codes)))
    return pd.DataFrame(errors, columns=attributes.columns)


def _uses(codes: Ints) -> Ints:
    return np.bincount(codes)[codes]


def _columns(values: pd.Series) -> Ints:
    """Values too rare to learn share the last column, which also bounds the network's size."""
    codes = values.cat.codes.to_numpy(np.int32)
    learnable = np.count_nonzero(
        np.bincount(codes) >= min(_FEWEST_USES, _SMALLEST_SHARE * len(codes))
    )
    return np.asarray(codes.clip(max=min(int(learnable), MOST_COLUMNS - 1)))


def _epoch(
    patterns: Ints, learnt: Ints, settings: LedgerSettings, random: np.random.Generator
) -> Iterator[Batch]:
    rows = max(min(len(learnt), settings.epoch_rows), _FEWEST_BATCHES * settings.batch_size)
    drawn = np.resize(random.permutation(learnt), rows)
    return ((patterns[batch],) for batch in in_chunks(drawn, settings.batch_size))
