import subprocess
import sys

import pytest

from tests.commands import finanomaly

CONFLICT = "firm,Year,Sales,Turnover\nA,2019,1,5\nB,2019,2,6\nB,2019,3,7\n"


def test_it_prints_the_mapping_and_writes_what_was_set_aside(tmp_path, capsys):
    (tmp_path / "in.csv").write_text(CONFLICT)
    options = ["--map", "Turnover=revenue", "--unit", 1000, "-o", tmp_path / "out.csv"]
    assert finanomaly("read", tmp_path / "in.csv", *options) == 0
    printed = capsys.readouterr()
    assert not printed.out
    assert "'Turnover' as revenue" in printed.err
    assert "Read 3 reports: 1 to score and 2 set aside" in printed.err
    assert "5000" in (tmp_path / "out.csv").read_text()
    assert (tmp_path / "out-set-aside.csv").read_text().count("Conflicting repeat") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "out.csv"], '--map "Sales=revenue"'),
        (["--map", "Sales", "-o", "out.csv"], "COLUMN=FIELD"),
        (["--map", "Sales=revenue", "-o", "in.csv"], "one of the files read"),
        (["--labels", "absent.csv", "--map", "Sales=revenue", "-o", "out.csv"], "does not exist"),
    ],
)
def test_a_refusal_leaves_the_files_as_they_were(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(CONFLICT)
    assert finanomaly("read", "in.csv", *arguments) == 1
    assert message in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.glob("*.csv")] == [
        ("in.csv", CONFLICT)
    ]


def test_declaring_the_options_loads_no_pandas():
    code = "import sys, finanomaly.cli.read; sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("command", ["read", "screen", "score"])
@pytest.mark.parametrize("output", ["new.csv", "2024/new.csv"])
def test_no_output_is_written_into_a_folder_that_is_read(tmp_path, capsys, command, output):
    (tmp_path / "2024").mkdir()
    (tmp_path / "2024/in.csv").write_text("firm,period,revenue\nA,2024,5\n")
    assert finanomaly(command, tmp_path, "-o", tmp_path / output) == 1
    assert "Choose an output outside it" in capsys.readouterr().err
    assert not (tmp_path / output).exists()
