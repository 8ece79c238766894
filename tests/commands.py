import pytest

from finanomaly.cli import main


def finanomaly(*arguments):
    """Run the command line in this process, and return its exit status."""
    with pytest.raises(SystemExit) as ended:
        main([str(argument) for argument in arguments])
    return ended.value.code
