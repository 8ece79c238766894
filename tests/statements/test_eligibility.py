import numpy as np
import pandas as pd
import pytest

from finanomaly.features.reports import Reports
from finanomaly.statements import splits
from finanomaly.statements.eligibility import Eligibility, shared_balance_sheets
from finanomaly.statements.panel import Panel
from finanomaly.statements.schemes import SCHEMES, plant
from finanomaly.statements.simulator import simulate

SHEET = ["total_assets", "current_assets", "fixed_assets", "total_liabilities", "equity"]


@pytest.mark.parametrize("unit", [1, 1e-6])
def test_a_size_is_judged_against_the_population_in_any_unit(unit):
    assets = np.array([1, 0, -4e7, np.nan, *np.linspace(1e7, 9e7, 20)]) * unit
    panel = Panel.from_frame(pd.DataFrame({"firm": range(10, 34), "total_assets": assets}))
    assert list(Eligibility.fit(panel).causes(panel).index) == [0, 1, 2, 3]


def test_a_group_balance_sheet_is_left_out_and_the_income_statement_kept():
    rows = simulate(firms=50, periods=1).rows.copy()
    rows.loc[:2, SHEET] = rows.loc[rows["total_assets"].idxmax(), SHEET].to_numpy(float) * 2
    panel = Panel.from_frame(rows)
    assert list(np.flatnonzero(shared_balance_sheets(panel))) == [0, 1, 2]
    members = Reports.of(panel).at(np.arange(3))
    assert np.isnan(members.amount("equity")).all()
    assert list(members.amount("size")) == list(rows["revenue"][:3])


@pytest.mark.parametrize("key", SCHEMES)
def test_a_planted_misstatement_keeps_the_balance_sheet_balanced(key):
    panel = simulate(firms=30, periods=1)
    planted, record = plant(panel, np.arange(20), [key] * 20, np.full(20, 0.2))
    moved = planted.rows[list(panel.items)] - panel.rows[list(panel.items)]
    np.testing.assert_allclose(
        moved.eval("total_assets - total_liabilities - equity"), 0, atol=1e-3
    )
    np.testing.assert_allclose(moved["net_income"].abs()[record.index], record["amount"])
    assert len(record) > 10
    assert (planted.rows[SCHEMES[key].traces[0]] >= 0).all()


def test_the_sample_of_the_parts_samples_is_the_sample_of_the_whole(monkeypatch):
    monkeypatch.setattr(splits, "SAMPLE_FIRMS", 20)
    monkeypatch.setattr(splits, "SAMPLE_LABELLED_FIRMS", 30)
    panel = simulate(firms=300, periods=2)
    panel = panel.with_rows(panel.rows.assign(label=np.where(panel.firm_codes % 2, np.nan, 0)))

    def sample(whole):
        return whole.subset(splits.sampled_firms(whole)).rows

    parts = [sample(panel.subset(panel.firm_codes % 3 == part)) for part in range(3)]
    pd.testing.assert_frame_equal(sample(Panel.from_frame(pd.concat(parts))), sample(panel))
    assert 30 < sample(panel)["firm"].nunique() <= 50
