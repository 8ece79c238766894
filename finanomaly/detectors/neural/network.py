"""Building a network from a seed or from saved weights, and running it in batches."""

import random
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from finanomaly.arrays import Floats
from finanomaly.detectors.neural.backend import keras, tf
from finanomaly.errors import InputError

PREDICTION_ROWS = 4096
_building = threading.Lock()


class Network(keras.Layer):  # type: ignore[misc]
    """Subclasses make their layers in `__init__`, and `example` runs every one of them once."""

    def example(self) -> None:
        raise NotImplementedError


Built = TypeVar("Built", bound=Network)


def new_network(make: Callable[[], Built], seed: int) -> Built:
    """Keras seeds initial weights, dropout and `SeedGenerator()` from Python's generator.

    That generator is borrowed and put back, so the rest of the program never notices.
    """
    with _building:
        state = random.getstate()
        random.seed(seed)
        try:
            network = make()
            network.example()
        finally:
            random.setstate(state)
    network.built = True
    return network


def saved_network(make: Callable[[], Built], weights: Sequence[Floats]) -> Built:
    """`weights` are what `get_weights` gave: arrays, in the order that the layers are made."""
    network = new_network(make, seed=0)
    try:
        network.set_weights(weights)
    except ValueError as error:
        raise InputError("The model's weights don't fit its settings. Get a new copy.") from error
    return network


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` as a graph that takes arrays with any number of rows, traced once."""

    @cache
    def graph(*kinds: tuple[tuple[int, ...], np.dtype[Any]]) -> Any:
        signature = [tf.TensorSpec((None, *shape), dtype) for shape, dtype in kinds]
        traced = tf.function(lambda *tensors: function(*tensors), signature, autograph=False)
        with _building:
            return traced.get_concrete_function()

    def run(*arrays: NDArray[Any]) -> Any:
        return graph(*((array.shape[1:], array.dtype) for array in arrays))(
            *map(tf.constant, arrays)
        )

    return run


def predictor(function: Callable[..., Any], rows: int = PREDICTION_ROWS) -> Callable[..., Any]:
    """`function` on arrays of any length, `rows` at a time. Keep it, to trace only once.

    It gives an array for each tensor that `function` gives, alone or in a tuple or dict.
    """
    graph = compiled(function)

    def predict(*arrays: NDArray[Any]) -> Any:
        starts = range(0, max(len(arrays[0]), 1), rows)
        parts = [graph(*(array[start : start + rows] for array in arrays)) for start in starts]
        return tf.nest.map_structure(lambda *chunks: np.concatenate(chunks), *parts)

    return predict
