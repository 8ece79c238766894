import re
from pathlib import Path

from tests.commands import finanomaly

GUIDE = Path(__file__).parent.parent / "docs/python.md"


def test_the_documented_example_runs_and_agrees_with_itself(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert finanomaly("simulate", "--firms", 200, "-o", "demo.csv") == 0
    (example,) = re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)
    exec(example, names := {})
    assert len(names["flagged"].merge(names["scores"])) == 20
