import numpy as np

from finanomaly.screening.comparison import (
    NEWLY,
    NO_LONGER,
    NOT_SCREENED,
    STILL,
    agreement,
    what_changed,
)
from tests.screened import register, top


def firms(flags):
    return set(flags.population.run.panel.rows["firm"].iloc[flags.positions])


def test_each_flagged_firm_is_new_kept_cleared_or_no_longer_screened():
    panel, before = register(), top(30, period="2024")
    gone = min(firms(before))
    now = top(30, panel.subset(np.asarray(panel.rows["firm"] != gone)))
    found = what_changed(before, now).groupby("change")["firm"].apply(set)
    assert found[NEWLY] == firms(now) - firms(before)
    assert found[STILL] == firms(now) & firms(before)
    assert gone in found[NOT_SCREENED]
    assert found[NO_LONGER] | found[NOT_SCREENED] == firms(before) - firms(now)


def test_a_cleared_firm_shows_where_it_now_ranks():
    cleared = what_changed(top(5), top(3)).query("change == @NO_LONGER")
    assert cleared["rank_now"].tolist() == [4, 5]


def test_firms_that_more_runs_flag_come_first():
    table = agreement({"narrow": top(2), "wide": top(4), "none": top(0)})
    assert table["flagged_by"].tolist() == [2, 2, 1, 1]
    assert table["wide"].tolist() == [1, 2, 3, 4]
