"""Stage three: a 1-D U-Net++ over a statement's lines, and its convolutional discriminator."""

from typing import Any

from finanomaly.detectors.neural.backend import Tensor, keras, tf
from finanomaly.detectors.neural.network import Network

DEPTH = 4


def _padded(lines: Tensor) -> Tensor:
    """To a length that can be halved `DEPTH` times."""
    return tf.pad(lines, [[0, 0], [0, -lines.shape[1] % 2**DEPTH], [0, 0]])


def _convolution(channels: int, kernel: int, stride: int, slope: float) -> list[Any]:
    return [
        keras.layers.Conv1D(channels, kernel, stride, "same", use_bias=False),
        # A short training has too few steps for the usual 0.99 to settle.
        keras.layers.BatchNormalization(momentum=0.9),
        keras.layers.LeakyReLU(slope),
    ]


class UNetPlusPlus(Network):
    """Node (level, step) joins the level's earlier nodes to the upsampled node below."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.nodes = [
            [self._node(channels * (level + 1)) for _ in range(DEPTH + 1 - level)]
            for level in range(DEPTH + 1)
        ]
        self.out = keras.layers.Conv1D(3, 1, kernel_initializer="zeros")

    @staticmethod
    def _node(channels: int) -> Any:
        return keras.Sequential(_convolution(channels, 3, 1, 0) + _convolution(channels, 3, 1, 0))

    def call(self, lines: Tensor, training: bool = False) -> Tensor:
        maps = [[self.nodes[0][0](_padded(lines), training=training)]]
        for nodes in self.nodes[1:]:
            pooled = tf.nn.max_pool1d(maps[-1][0], 2, 2, "VALID")
            maps.append([nodes[0](pooled, training=training)])
        for step in range(1, DEPTH + 1):
            for level in range(DEPTH + 1 - step):
                upsampled = tf.repeat(maps[level + 1][step - 1], 2, axis=1)
                joined = tf.concat([*maps[level], upsampled], axis=-1)
                maps[level].append(self.nodes[level][step](joined, training=training))
        return self.out(tf.concat(maps[0][1:], axis=-1))[:, : lines.shape[1]]


class Discriminator(Network):
    """The probability that a statement, set beside the firm's history, is the real one."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        blocks = [_convolution(channels * (block + 1), 4, 2, 0.2) for block in range(DEPTH)]
        self.stack = keras.Sequential(
            [
                keras.layers.Conv1D(channels, 3, padding="same"),
                keras.layers.LeakyReLU(0.2),
                *(layer for block in blocks for layer in block),
                keras.layers.Conv1D(1, 1),
                keras.layers.GlobalAveragePooling1D(),
                keras.layers.Activation("sigmoid"),
            ]
        )

    def call(self, history: Tensor, statements: Tensor, training: bool = False) -> Tensor:
        joined = tf.concat([history, statements[..., None]], axis=-1)
        return self.stack(_padded(joined), training=training)[:, 0]

    def loss(self, history: Tensor, real: Tensor, generated: Tensor, weight: float) -> Tensor:
        """The minimax game in one loss: the generator gets `weight` times the opposite gradient."""
        opposed = tf.stop_gradient((1 + weight) * generated) - weight * generated
        both = tf.concat([real, opposed], axis=0)
        verdicts = self(tf.concat([history, history], axis=0), both, training=True)
        truth = tf.concat([tf.ones_like(real[:, 0]), tf.zeros_like(real[:, 0])], axis=0)
        return keras.losses.binary_crossentropy(truth, verdicts)
