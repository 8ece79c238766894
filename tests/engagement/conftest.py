import pytest

from finanomaly.engagement.catalogue import create_engagement
from finanomaly.engagement.store import LOCAL_USER
from finanomaly.statements.simulator import simulate


@pytest.fixture
def engagement():
    return create_engagement("Test engagement", LOCAL_USER)


@pytest.fixture(scope="session")
def register():
    return simulate(firms=60, periods=4, seed=1)
