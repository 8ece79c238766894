"""Stage two: self-critical REINFORCE, rewarding a profile for picking the firm's own statement."""

from finanomaly.detectors.neural.backend import Tensor, keras, tf
from finanomaly.detectors.neural.network import Network

# A profile chooses among this many statements: the paper's batch.
CHOICES = 40
_TEMPERATURE = 0.1


def self_critical_loss(logits: Tensor, picked: Tensor) -> Tensor:
    """Row i's own statement is column i. The baseline is the reward of the greedy choice."""
    own = tf.range(tf.shape(logits)[0])
    advantage = tf.cast(picked == own, tf.float32) - greedy_hits(logits)
    chance = tf.gather(tf.nn.log_softmax(logits), picked, batch_dims=1)
    return -tf.reduce_mean(advantage * chance)


def greedy_hits(logits: Tensor) -> Tensor:
    best = tf.argmax(logits, axis=1, output_type=tf.int32)
    return tf.cast(best == tf.range(tf.shape(logits)[0]), tf.float32)


class Aligner(Network):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.sides = [
            keras.Sequential(
                [
                    keras.layers.Flatten(),
                    keras.layers.Dense(width),
                    keras.layers.UnitNormalization(),
                ]
            )
            for _ in ("profile", "statement")
        ]
        self.seeds = keras.random.SeedGenerator()

    def call(self, profiles: Tensor, statements: Tensor) -> Tensor:
        """The policy's logits. Each run of `CHOICES` rows chooses within itself."""
        likeness = tf.matmul(self.sides[0](profiles), self.sides[1](statements), transpose_b=True)
        run = tf.range(tf.shape(likeness)[0]) // CHOICES
        return tf.where(run[:, None] == run, likeness / _TEMPERATURE, -1e4)

    def loss(self, logits: Tensor) -> Tensor:
        picked = keras.random.categorical(logits, 1, seed=self.seeds)[:, 0]
        return self_critical_loss(logits, picked)
