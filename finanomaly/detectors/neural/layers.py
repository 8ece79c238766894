"""Layers that hold one set of weights for each member of a committee.

Tensors are members × rows × ... Keras's own layers would make a graph for each member, which
takes longer to trace than these small networks take to train.
"""

from finanomaly.detectors.neural.backend import Tensor, keras, tf


class Dense(keras.Layer):  # type: ignore[misc]
    def __init__(
        self, members: int, inputs: int, outputs: int, *, from_zero: bool = False, bias: bool = True
    ) -> None:
        super().__init__()
        glorot = 0 if from_zero else (6 / (inputs + outputs)) ** 0.5
        start = keras.initializers.RandomUniform(-glorot, glorot)
        self.kernel = self.add_weight((members, inputs, outputs), start)
        self.bias = self.add_weight((members, 1, outputs), "zeros") if bias else 0.0

    def apply(self, values: Tensor) -> Tensor:
        members, inputs, outputs = self.kernel.shape
        flat = tf.reshape(values, (members, -1, inputs)) @ self.kernel + self.bias
        return tf.reshape(flat, (members, -1, *values.shape[2:-1], outputs))
