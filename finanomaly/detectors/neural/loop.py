"""The one training loop: epochs, validation, early stopping and progress."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from finanomaly.detectors.contract import OnProgress, Progress
from finanomaly.detectors.neural.backend import DEVICE, Tensor, keras, tf
from finanomaly.detectors.neural.batches import Batch, Epoch
from finanomaly.detectors.neural.network import Network, compiled
from finanomaly.detectors.neural.settings import LoopSettings
from finanomaly.errors import InputError

TRAINING, VALIDATION = "Training", "Validation"
# Takes a batch's tensors, updates the weights, and gives its losses by the name of the curve.
Step = Callable[..., dict[str, Tensor]]


@dataclass(frozen=True)
class Course:
    """How training went. The network is left with the weights of `best_epoch`."""

    epochs: int
    best_epoch: int
    validation_loss: float

    @property
    def facts(self) -> dict[str, str]:
        return {
            "Epochs": f"{self.epochs} on the {DEVICE}, keeping epoch {self.best_epoch}",
            "Validation loss": f"{self.validation_loss:.4f}",
        }


def descent(
    variables: Sequence[Any], settings: LoopSettings, rate: Any = None
) -> Callable[..., Tensor]:
    """Gives `descend(loss)`, which takes one step down `loss()` and returns its value.

    `rate` is a Keras schedule to use in place of the constant learning rate.
    """
    options = {
        "learning_rate": rate or settings.learning_rate,
        "global_clipnorm": settings.clip_norm or None,
    }
    optimizer = {
        "adam": lambda: keras.optimizers.Adam(**options),
        "adamw": lambda: keras.optimizers.AdamW(weight_decay=0.05, **options),
        "sgd": lambda: keras.optimizers.SGD(momentum=0.9, **options),
    }[settings.optimizer]()
    optimizer.build(variables)

    def descend(loss: Callable[[], Tensor]) -> Tensor:
        with tf.GradientTape() as tape:
            value = loss()
        optimizer.apply(tape.gradient(value, variables, unconnected_gradients="zero"), variables)
        return value

    return descend


def minimising(
    loss: Callable[..., Tensor], network: Network, settings: LoopSettings, rate: Any = None
) -> Step:
    """The usual step: all of the network's weights, down `loss(*batch, training=True)`."""
    descend = descent(network.trainable_variables, settings, rate)
    return lambda *batch: {TRAINING: descend(lambda: loss(*batch, training=True))}


def mean_loss(
    loss: Callable[..., Tensor], batches: Callable[[], Iterable[Batch]]
) -> Callable[[], float]:
    """The usual validation: `loss(*batch, training=False)`, averaged over the rows."""
    graph = compiled(lambda *batch: {VALIDATION: loss(*batch, training=False)})
    return lambda: _mean_losses(graph, batches())[VALIDATION]


def run_epochs(
    network: Network,
    step: Step,
    epoch: Epoch,
    validate: Callable[[], float],
    settings: LoopSettings,
    *,
    seed: int,
    on_progress: OnProgress,
    stage: str = "Training the network",
    span: tuple[float, float] = (0.05, 0.95),
) -> Course:
    """Train until `validate` stops falling. `span` is this stage's part of the progress bar."""
    random, graph = np.random.default_rng(seed), compiled(step)
    best_loss, best_epoch, best_weights = np.inf, 0, None
    on_progress(Progress(stage, span[0]))
    for number in range(1, settings.epochs + 1):
        losses = _mean_losses(graph, epoch(random)) | {VALIDATION: validate()}
        if not np.isfinite(list(losses.values())).all():
            break
        on_progress(Progress(stage, float(np.interp(number, (0, settings.epochs), span)), losses))
        if losses[VALIDATION] < best_loss:
            best_loss, best_epoch, best_weights = losses[VALIDATION], number, network.get_weights()
        elif number - best_epoch >= settings.patience:
            break
    if best_weights is None:
        raise InputError("Training diverged. Lower the learning rate, or turn on clipping.")
    network.set_weights(best_weights)
    return Course(number, best_epoch, best_loss)


def _mean_losses(graph: Step, batches: Iterable[Batch]) -> dict[str, float]:
    rows, losses = zip(*((len(batch[0]), graph(*batch)) for batch in batches), strict=True)
    return {
        name: float(np.average([float(loss[name]) for loss in losses], weights=rows))
        for name in losses[0]
    }
