"""The symmetric bottleneck network, for statements and for journal entries."""

from collections.abc import Sequence

from finanomaly.detectors.neural.backend import Tensor, keras, tf
from finanomaly.detectors.neural.network import Network


class Bottleneck(Network):
    """Rebuilds float32 rows of `width` columns. A NaN goes in as 0 and counts in no error.

    `sizes` are the encoder's layers, the bottleneck last; the decoder mirrors them. `one_hot`
    rows are rebuilt as probabilities, under cross-entropy. `dropout` hides inputs in training.
    """

    def __init__(
        self, width: int, sizes: Sequence[int], *, one_hot: bool, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.width, self.one_hot = width, one_hot
        self.hide = keras.layers.Dropout(dropout)
        self.stack = [
            *(keras.layers.Dense(size, "leaky_relu") for size in sizes[:-1]),
            keras.layers.Dense(sizes[-1]),
            *(keras.layers.Dense(size, "leaky_relu") for size in reversed(sizes[:-1])),
            keras.layers.Dense(width),
        ]

    def example(self) -> None:
        self.rebuild(tf.zeros((1, self.width)))

    def rebuild(self, rows: Tensor) -> Tensor:
        outputs = self._outputs(_filled(rows), training=False)
        return tf.sigmoid(outputs) if self.one_hot else outputs

    def errors(self, rows: Tensor) -> Tensor:
        """Each cell's squared error."""
        return tf.square(rows - self.rebuild(rows))

    def loss(self, rows: Tensor, training: bool) -> Tensor:
        filled = _filled(rows)
        outputs = self._outputs(filled, training)
        if self.one_hot:
            losses = tf.nn.sigmoid_cross_entropy_with_logits(filled, outputs)
            return tf.reduce_mean(tf.reduce_sum(losses, axis=1))
        return tf.reduce_mean(tf.where(tf.math.is_nan(rows), 0.0, tf.square(filled - outputs)))

    def _outputs(self, rows: Tensor, training: bool) -> Tensor:
        rows = self.hide(rows, training=training)
        for layer in self.stack:
            rows = layer(rows)
        return rows


def _filled(rows: Tensor) -> Tensor:
    return tf.where(tf.math.is_nan(rows), 0.0, rows)
