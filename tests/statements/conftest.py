import pytest

from tests.statements.reading.files import Files


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)
