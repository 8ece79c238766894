from streamlit.testing.v1 import AppTest


def section(position):
    import pandas as pd

    from finanomaly.features.reports import Reports
    from finanomaly.statements.panel import Panel
    from finanomaly.ui.expected import show_expected

    figures = {"revenue": [100, 110, 122, 133, 250], "cash": [10, 12, 9, 11, 10]}
    client = pd.DataFrame({"firm": "A", "period": range(2020, 2025), **figures})
    show_expected(Reports.of(Panel.from_frame(client)), position)


def shown(position):
    app = AppTest.from_function(section, args=(position,), default_timeout=60).run()
    assert not app.exception
    return app


def test_the_section_names_the_method_and_marks_what_to_investigate():
    app = shown(4)
    assert app.markdown[0].value.startswith("**1 of 2 items to investigate**")
    assert "own past rate" in app.caption[0].value and "2.5" in app.caption[0].value
    findings = app.dataframe[0].value.set_index("Item")["Finding"]
    assert findings.to_dict() == {"Cash": "", "Revenue": "◆ Investigate"}


def test_a_lone_clients_first_year_says_what_to_add():
    app = shown(0)
    assert "Add last year's statements" in app.info[0].value and not app.dataframe
