import pytest

from finanomaly.screening.sector_cutoffs import like, sector_cutoffs
from finanomaly.screening.threshold import flag
from tests.screened import awkward_register, top


@pytest.mark.parametrize("rule", ["top", "sector_quantile", "sector_z", "sector_iqr"])
def test_another_kind_of_cutoff_starts_with_about_as_many_flags(rule):
    flags = top(30, awkward_register())
    assert flag(flags.population, like(flags, rule)).count == pytest.approx(30, abs=5)


def test_each_sector_shows_the_cutoff_that_it_was_judged_by():
    firms = top(30, awkward_register()).population
    table = sector_cutoffs(flag(firms, like(top(30, awkward_register()), "sector_quantile")))
    assert table["cutoff"].nunique() == 2
    for row in table.itertuples():
        assert (firms.index[firms.sectors == row.sector] >= row.cutoff).sum() == row.flagged
