from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from finanomaly.features.peer_figures import PeerFigures
from finanomaly.features.reports import Reports
from finanomaly.screening.firm import (
    CHANGE,
    check_notes,
    firm_names,
    ratio_families,
    statements,
    trend,
)
from finanomaly.statements.panel import Panel

CLIENT = Panel.from_frame(
    pd.DataFrame(
        {
            "firm": "007",
            "period": ["2019", "2020", "2022"],
            "total_assets": [100, 125, 150],
            "net_income": [-10, -5, 15],
            "cash": np.nan,
        }
    )
)


def test_statements_run_from_the_latest_period_and_a_smaller_loss_is_a_rise():
    table = statements(CLIENT, shown=1)
    assert list(table) == [CHANGE, "2022", "2020", "2019"]
    assert table[CHANGE].to_dict() == {"Total assets": 0.25, "Net income": 0.5}


def test_no_change_is_shown_across_a_gap():
    assert CHANGE not in statements(CLIENT, shown=2)


def test_one_client_has_ratios_and_no_peers():
    reports = Reports.of(CLIENT)
    (roa,) = ratio_families(reports)["Profitability"]
    table = trend(roa, reports, PeerFigures(reports))
    assert table["value"].tolist() == pytest.approx([-0.1, -0.04, 0.1])
    assert table["median"].isna().all()


def test_a_firm_without_a_name_goes_by_its_identifier():
    rows = pd.DataFrame({"firm": ["1", "2", "3"], "name": ["Acme", None, ""]})
    assert firm_names(rows).tolist() == ["Acme", "2", "3"]


def test_data_checks_name_the_figures_of_that_report_alone():
    findings = pd.DataFrame(
        [
            ("007", "2019", "impossible-sign", "cash", -1200.0, "Negative"),
            ("007", "2019", "impossible-sign", "inventory", -5.0, "Negative"),
            ("007", "2019", "annualised", "", 182.0, "Covers 182 days"),
            ("007", "2022", "gap", "", 1.0, "Periods missing before"),
        ],
        columns=["firm", "period", "check", "item", "value", "detail"],
    )
    annualised, signs = check_notes(replace(CLIENT, findings=findings), np.array([0]))["note"]
    assert ". Covers 182 days. " in annualised
    assert ". Cash of −1.2k; Inventory of −5. " in signs
