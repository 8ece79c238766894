from finanomaly.charts.breakdown import cube_chart, leading
from finanomaly.screening.breakdown import breakdown
from tests.screened import awkward_register, groups_of, top


def test_the_3d_view_gets_users_text_escaped():
    flags = top(20, awkward_register())
    drawn = cube_chart(breakdown(flags, groups_of(flags)))
    for text in (drawn.layout.scene.xaxis.ticktext, drawn.data[0].text):
        assert "&lt;b&gt;z&lt;/b&gt;" in "".join(text)
        assert "<b>" not in "".join(text)


def test_a_crossed_chart_keeps_the_groups_with_most_flags():
    flags = top(40)
    table = breakdown(flags, groups_of(flags)[["sector", "region"]])
    totals = table.groupby("region")["flagged"].sum()
    kept = leading(table, ["region"], 2)
    assert kept["region"].nunique() == 2
    assert kept["flagged"].sum() == totals.nlargest(2).sum()
