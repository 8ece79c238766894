import pandas as pd

from tests.ledger.made_up import ODD_PREPARER, ledger, saved


def test_a_ledger_is_screened_exported_and_kept_over_a_restart(app, tmp_path):
    app.open("ledger")
    app.upload(saved(ledger(), tmp_path))
    app.expand("Settings")
    app.fill("Epochs", "3")
    app.button("Screen 600 rows").click()
    app.see("Flagged for review")
    app.settle()
    app.fill("Number of entries", "2")
    app.tab("Rarity against error")
    app.see("Rare combination")

    app.server.kill()
    app.server.start()
    app.open("ledger")
    flagged = pd.read_excel(app.download("Excel workbook"), engine="calamine")
    assert set(flagged["Preparer"]) == {ODD_PREPARER, "Bo"}
    assert set(flagged["source_row"]) == {600, 601}
