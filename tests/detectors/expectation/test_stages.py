from dataclasses import replace

import numpy as np
import pytest

from finanomaly.detectors.expectation.alignment import (
    CHOICES,
    Aligner,
    greedy_hits,
    self_critical_loss,
)
from finanomaly.detectors.expectation.gan import Discriminator
from finanomaly.detectors.expectation.network import ExpectationNetwork
from finanomaly.detectors.expectation.settings import PRESETS
from finanomaly.detectors.neural.backend import keras, tf
from finanomaly.detectors.neural.loop import descent
from finanomaly.detectors.neural.network import compiled, new_network

RANDOM = np.random.default_rng(0)
HISTORY = RANDOM.normal(size=(8, 5, 3)).astype(np.float32)
MOVES = RANDOM.normal(size=(8, 5)).astype(np.float32)


def test_reinforce_pays_only_for_doing_better_or_worse_than_the_greedy_choice():
    logits = tf.Variable([[0.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])
    with tf.GradientTape() as tape:
        # The first pick beats the greedy one, the second equals it, and the third is worse.
        loss = self_critical_loss(logits, tf.constant([0, 1, 0]))
    gradient, chances = 3 * tape.gradient(loss, logits).numpy(), tf.nn.softmax(logits).numpy()
    wanted = [chances[0] - [1, 0, 0], [0, 0, 0], [1, 0, 0] - chances[2]]
    np.testing.assert_allclose(gradient, wanted, atol=1e-6)


def test_the_reward_alone_teaches_profiles_to_pick_their_own_statements():
    profiles = np.random.default_rng(1).normal(size=(4 * CHOICES, 6)).astype(np.float32)
    statements = profiles[:, ::-1].copy()

    class Small(Aligner):
        def example(self):
            self(profiles, statements)

    aligner = new_network(lambda: Small(8), seed=0)
    before = np.mean(greedy_hits(aligner(profiles, statements)))
    descend = descent(aligner.trainable_variables, replace(PRESETS["default"], learning_rate=0.03))
    step = compiled(lambda *batch: descend(lambda: aligner.loss(aligner(*batch))))
    for _ in range(200):
        step(profiles, statements)
    assert before < 0.15 and np.mean(greedy_hits(aligner(profiles, statements))) > 0.8


def test_the_discriminator_is_the_papers():
    layers = Discriminator(4).stack.layers
    convolutions = [
        (*layer.kernel_size, *layer.strides)
        for layer in layers
        if isinstance(layer, keras.layers.Conv1D)
    ]
    assert convolutions == [(3, 1), *[(4, 2)] * 4, (1, 1)]
    assert sum(isinstance(layer, keras.layers.BatchNormalization) for layer in layers) == 4
    assert {layer.negative_slope for layer in layers if hasattr(layer, "negative_slope")} == {0.2}


def test_the_generators_gradient_leads_up_the_discriminators_loss():
    discriminator, generated = Discriminator(4), tf.Variable(MOVES[::-1])
    with tf.GradientTape() as tape:
        loss = discriminator.loss(HISTORY, MOVES, generated, weight=1.0)
    generated.assign_sub(0.01 * tf.math.l2_normalize(tape.gradient(loss, generated)))
    assert discriminator.loss(HISTORY, MOVES, generated, weight=1.0) > loss


@pytest.mark.parametrize(
    ("stage", "parts"),
    [
        ("transformer", {"Transformer"}),
        ("alignment", {"Aligner"}),
        ("gan", {"UNetPlusPlus", "Discriminator"}),
    ],
)
def test_each_stage_switches_on_alone(stage, parts):
    switches = {name: name == stage for name in ("transformer", "alignment", "gan")}
    settings = replace(PRESETS["default"], **switches)
    network = new_network(lambda: ExpectationNetwork((5, 3, 2), [2], settings), seed=0)
    built = {type(part).__name__ for part in vars(network).values()}
    assert built & {"Transformer", "Aligner", "UNetPlusPlus", "Discriminator"} == parts
    quantiles = network.quantiles(HISTORY, np.zeros((8, 1), np.int32), MOVES[:, :2])
    assert quantiles.shape == (8, 5, 3) and (np.diff(quantiles) > 0).all()
