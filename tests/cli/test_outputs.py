"""No command writes over a file that it reads."""

from pathlib import Path

import pytest

from tests.commands import finanomaly

INPUTS = ["in.csv", "in.zip", "cases.csv", "out-findings.csv", "years/2024/in.csv"]


@pytest.fixture(autouse=True)
def inputs_are_untouched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("years/2024").mkdir(parents=True)
    Path("folder.csv").mkdir()
    content = "firm,period,revenue,label\nA,2024,5,1\n"
    for name in INPUTS:
        Path(name).write_text(content)
    yield
    found = {file.as_posix(): file.read_text() for file in Path().rglob("*") if file.is_file()}
    assert found == dict.fromkeys(INPUTS, content)


@pytest.mark.parametrize(
    "command",
    [
        "screen in.csv -o in.csv",
        "screen in.csv -o years/../in.csv",
        "screen years -o years/2024/in.csv",
        "score in.csv --labels cases.csv -o cases.csv",
        "train in.zip -o in.zip",
        "evaluate in.csv -o in.csv",
        "experiment in.csv --name optimizers -o in.csv",
        "ledger years -o years/2024/in.csv",
        "read years -o years/2024/in.csv",
        "read in.csv --labels out-findings.csv -o out.csv",
    ],
)
def test_an_input_is_refused_as_the_output(capsys, command):
    assert finanomaly(*command.split()) == 1
    assert "one of the files read" in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize("command", ["screen in.csv", "read in.csv", "simulate"])
@pytest.mark.parametrize(
    ("output", "cause"), [("folder.csv", "is a folder"), ("absent/out.csv", "no folder 'absent'")]
)
def test_an_output_that_cannot_be_written_is_refused_first(capsys, command, output, cause):
    assert finanomaly(*command.split(), "-o", output) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
