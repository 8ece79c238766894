"""The three stages joined: from a profile to the low, middle and high move of every line."""

from statistics import NormalDist
from typing import Any

from finanomaly.detectors.expectation.alignment import Aligner, greedy_hits
from finanomaly.detectors.expectation.gan import Discriminator, UNetPlusPlus
from finanomaly.detectors.expectation.lines import RANGE_SHARES
from finanomaly.detectors.expectation.settings import ExpectationSettings
from finanomaly.detectors.expectation.transformer import DenseReader, Transformer
from finanomaly.detectors.neural.backend import Tensor, keras, tf
from finanomaly.detectors.neural.network import Network

_ALIGNMENT_WEIGHT, _ADVERSARIAL_WEIGHT = 0.1, 0.02
_NARROWEST = 0.02
# Errors far beyond this pull less, so that one-off events don't sway what is expected.
_ORDINARY_ERROR = 0.2


def _per_line(lines: int, width: int, **options: str) -> Any:
    """A dense layer with weights of its own for each line."""
    return keras.layers.EinsumDense("blf,lfw->blw", (lines, width), bias_axes="lw", **options)


class ExpectationNetwork(Network):
    """Only `quantiles` forms the expectation, and it takes nothing from this period's statement.

    `shape` is the lines, the features of a line's history, and the features of the context.
    """

    def __init__(
        self, shape: tuple[int, int, int], group_counts: list[int], settings: ExpectationSettings
    ) -> None:
        super().__init__()
        self.input_sizes, (lines, _, _), width = shape, shape, settings.width
        self.shared_history = keras.layers.Dense(width)
        self.own_history = _per_line(lines, width)
        self.groups = [keras.layers.Embedding(count, width) for count in group_counts]
        self.context = keras.layers.Dense(width)
        self.reader = (
            Transformer(width, settings.layers, settings.heads)
            if settings.transformer
            else DenseReader(width)
        )
        self.head = _per_line(lines, 3, kernel_initializer="zeros")
        self.statement = _per_line(lines, width) if settings.alignment else None
        self.aligner = Aligner(width) if settings.alignment else None
        self.generator = UNetPlusPlus(max(4, width // 4)) if settings.gan else None
        self.discriminator = Discriminator(max(4, width // 4)) if settings.gan else None
        if settings.gan:
            self.mixing = self.add_weight((lines, lines), "identity")
            self.seeds = keras.random.SeedGenerator()

    def example(self) -> None:
        lines, features, context = self.input_sizes
        history, moves = tf.zeros((2, lines, features)), tf.zeros((2, lines))
        groups = tf.zeros((2, len(self.groups)), tf.int32)
        self.loss(history, groups, tf.zeros((2, context)), moves, moves, training=True)

    def quantiles(self, history: Tensor, groups: Tensor, context: Tensor) -> Tensor:
        """Reports × lines × (low, middle, high)."""
        return self._generate(self._read(history, groups, context), training=False)

    def loss(self, *batch: Tensor, training: bool) -> Tensor:
        """A batch is the profile's inputs, then the statement as moves and as levels.

        Validation measures the reconstruction alone, so that it compares across stages.
        """
        history, groups, context, moves, levels = batch
        states = self._read(history, groups, context)
        quantiles, known = self._generate(states, training), ~tf.math.is_nan(moves)
        moves = tf.where(known, moves, 0.0)
        loss = _reconstruction(quantiles, moves, tf.cast(known, tf.float32))
        if training and self.aligner:
            loss += _ALIGNMENT_WEIGHT * self.aligner.loss(self._policy(states, levels))
        if training and self.discriminator:
            drawn = tf.where(known, self._draw(quantiles), 0.0)
            loss += self.discriminator.loss(history, moves, drawn, _ADVERSARIAL_WEIGHT)
        return loss

    def picks_own_statement(self, *batch: Tensor) -> Tensor:
        *inputs, _, levels = batch
        return greedy_hits(self._policy(self._read(*inputs), levels))

    def _read(self, history: Tensor, groups: Tensor, context: Tensor) -> Tensor:
        profile = [embed(groups[:, number]) for number, embed in enumerate(self.groups)]
        profile = tf.stack([*profile, self.context(context)], axis=1)
        return self.reader(self.shared_history(history) + self.own_history(history), profile)

    def _generate(self, states: Tensor, training: bool) -> Tensor:
        raw = self.head(states)
        if self.generator:
            raw += self.generator(states, training=training)
        below, middle, above = tf.unstack(raw, axis=-1)
        below, above = (_NARROWEST + tf.nn.softplus(side) for side in (below, above))
        return tf.stack([middle - below, middle, middle + above], axis=-1)

    def _policy(self, states: Tensor, levels: Tensor) -> Tensor:
        assert self.statement and self.aligner
        known = ~tf.math.is_nan(levels)
        cells = tf.stack([tf.where(known, levels, 0.0), tf.cast(known, tf.float32)], axis=-1)
        return self.aligner(states, self.reader.encode(self.statement(cells))[-1])

    def _draw(self, quantiles: Tensor) -> Tensor:
        """One statement from within the ranges, its lines moving together as `mixing` says."""
        low, middle, high = tf.unstack(quantiles, axis=-1)
        noise = keras.random.normal(tf.shape(middle), seed=self.seeds)
        noise = tf.matmul(noise, tf.math.l2_normalize(self.mixing, axis=0))
        reach = tf.where(noise > 0, high - middle, middle - low)
        return middle + noise * reach / NormalDist().inv_cdf(RANGE_SHARES[-1])


def _reconstruction(quantiles: Tensor, moves: Tensor, known: Tensor) -> Tensor:
    """Pinball losses for the ends of the range, and a tamed absolute error for the middle."""
    low, middle, high = tf.unstack(moves[..., None] - quantiles, axis=-1)
    losses = tf.math.log1p(tf.abs(middle) / _ORDINARY_ERROR) / 2
    for share, errors in ((RANGE_SHARES[0], low), (RANGE_SHARES[-1], high)):
        losses += tf.maximum(share * errors, (share - 1) * errors)
    return tf.reduce_sum(losses * known) / tf.maximum(tf.reduce_sum(known), 1.0)
