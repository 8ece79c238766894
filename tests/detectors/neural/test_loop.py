import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from finanomaly.detectors.autoencoder.network import Bottleneck
from finanomaly.detectors.contract import quietly
from finanomaly.detectors.neural.batches import shuffled, split_by_firm
from finanomaly.detectors.neural.loop import mean_loss, minimising, run_epochs
from finanomaly.detectors.neural.network import compiled, new_network, predictor, saved_network
from finanomaly.detectors.neural.settings import LoopSettings
from finanomaly.errors import InputError

ROWS = np.random.default_rng(0).normal(size=(500, 1)).astype(np.float32).repeat(4, axis=1)
SETTINGS = LoopSettings(epochs=8, batch_size=50, learning_rate=0.02)


def small_network():
    return Bottleneck(4, (1,), one_hot=False, dropout=0.1)


def run(network, settings=SETTINGS, validate=None, seed=0, on_progress=quietly):
    return run_epochs(
        network,
        minimising(network.loss, network, settings),
        lambda draws: ((ROWS[rows],) for rows in shuffled(np.arange(500), settings, draws)),
        validate or mean_loss(network.loss, lambda: [(ROWS,)]),
        settings,
        seed=seed,
        on_progress=on_progress,
    )


def test_each_optimizer_learns_in_its_own_way():
    losses = {
        run(new_network(small_network, 0), replace(SETTINGS, optimizer=name)).validation_loss
        for name in ("adam", "adamw", "sgd")
    }
    assert len(losses) == 3
    assert max(losses) < 0.1 * ROWS.var()


def test_stops_early_and_keeps_the_best_epochs_weights():
    network, losses, seen, told = new_network(small_network, 0), iter([3, 1, 2, 2, 0]), [], []

    def validate():
        seen.append(network.get_weights()[0])
        return next(losses)

    course = run(network, replace(SETTINGS, patience=2), validate, on_progress=told.append)
    assert (course.epochs, course.best_epoch, course.validation_loss) == (4, 2, 1)
    assert np.array_equal(network.get_weights()[0], seen[1])
    assert not np.array_equal(seen[1], seen[3])
    assert [progress.losses["Validation"] for progress in told[1:]] == [3, 1, 2, 2]
    assert np.all(np.diff([progress.done for progress in told]) > 0)


def test_a_seed_decides_the_result_and_leaves_pythons_generator_alone():
    def loss_with(seed):
        return run(new_network(small_network, seed), seed=seed).validation_loss

    before = random.getstate()
    new_network(small_network, 5)
    assert random.getstate() == before
    assert loss_with(1) == loss_with(1) != loss_with(2)


def test_diverging_is_reported():
    wild = replace(SETTINGS, optimizer="sgd", learning_rate=1e6, clip_norm=0.0)
    with pytest.raises(InputError, match="diverged"):
        run(new_network(small_network, 0), wild)


def test_a_graph_is_traced_once_for_any_number_of_rows():
    traces = []
    doubled = compiled(lambda rows: traces.append(1) or 2 * rows)
    assert [len(doubled(ROWS[:count])) for count in (1, 7, 500)] == [1, 7, 500]
    assert len(traces) == 1


def test_saved_weights_rebuild_the_network_in_any_batch():
    network = new_network(small_network, 3)
    rebuild = predictor(saved_network(small_network, network.get_weights()).rebuild, rows=64)
    np.testing.assert_allclose(rebuild(ROWS), network.rebuild(ROWS), rtol=1e-5)
    assert rebuild(ROWS[:0]).shape == (0, 4)


def test_weights_of_another_shape_are_refused():
    other = new_network(lambda: Bottleneck(5, (1,), one_hot=False), 0)
    with pytest.raises(InputError, match="don't fit"):
        saved_network(small_network, other.get_weights())


def test_validation_holds_out_whole_firms():
    firms = np.arange(400) // 4
    learning, held_out = split_by_firm(firms, seed=0)
    assert (len(learning), len(held_out)) == (320, 80)
    assert not set(firms[learning]) & set(firms[held_out])


def test_listing_the_detectors_does_not_load_tensorflow():
    script = (
        "import sys; from finanomaly.detectors.registry import DETECTORS, detector_class\n"
        "list(map(detector_class, DETECTORS)); sys.exit('tensorflow' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
