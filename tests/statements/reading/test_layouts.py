from datetime import date

import pytest

from finanomaly.errors import InputError
from tests.statements.reading.files import causes, figures, values

TWO_YEARS = [("A", "2019", 10, 100), ("A", "2020", 12, 110), ("B", "2019", 5, 50)]
SAME_STATEMENTS = {
    "titles, blanks, totals and footnotes": """
        Client list
        Prepared by:,J. Novak
        Exported,2024-01-05

        Company,Year,Sales,Total assets
        A,2019,10,100
        ,,,
        A,2020,12,110

        Company,Year,Sales,Total assets
        B,2019,5,50
        Total,,27,260
        * Unaudited; see the 2019 report
        """,
    "an index column and an empty margin": """
        ,,firm,period,revenue,total_assets,
        ,0,A,2019,10,100,
        ,1,A,2020,12,110,
        ,2,B,2019,5,50,
        """,
    "codes, names and units in three rows": """
        Stkcd,Accper,B001101000,A001000000
        证券代码,统计截止日期,营业收入,资产总计
        没有单位,没有单位,元,元
        A,2019-12-31,10,100
        A,2020-12-31,12,110
        B,2019-12-31,5,50
        """,
    "a row of units": """
        Company,Year,Sales,Total assets
        ,,EUR,EUR
        A,2019,10,100
        A,2020,12,110
        B,2019,5,50
        """,
    "group labels over the names": """
        ,,Profit and loss,Balance sheet
        Company,Year,Sales,Total assets
        A,2019,10,100
        A,2020,12,110
        B,2019,5,50
        """,
    "the firm named once": """
        Company,Year,Sales,Total assets
        A,2019,10,100
        ,2020,12,110
        B,2019,5,50
        """,
    "years after the names": """
        Názov;Tržby 2019;Tržby 2020;Majetok 2019;Majetok 2020
        A;10;12;100;110
        B;5;n.a.;50;n.a.
        """,
    "years joined to the names": """
        firm,2019_revenue,2020_revenue,TotalAssets2019,TotalAssets2020
        A,10,12,100,110
        B,5,,50,
        """,
    "years above the names": """
        ,2019,,2020,
        Company,Sales,Total assets,Sales,Total assets
        A,10,100,12,110
        B,5,50,,
        """,
    "years below the names": """
        Company,Sales,,Total assets,
        ,2019,2020,2019,2020
        A,10,12,100,110
        B,5,,50,
        """,
    "names above the years": """
        ,Sales,,Total assets,
        Company,2019,2020,2019,2020
        A,10,12,100,110
        B,5,,50,
        """,
    "years counted back, with continuation rows": """
        Company name,City,Last avail. year,Sales Last avail. yr,Sales Year - 1,\
Total assets Last avail. yr,Total assets Year - 1
        A,Oslo,2020,12,10,110,100
        ,Bergen,,,,,
        B,Oslo,2019,5,n.a.,50,n.a.
        """,
    "long form": """
        firm,period,item,value
        A,2019,Sales,10
        B,2019,Total assets,50
        A,2019,Total assets,100
        A,2020,SALES,12
        A,2020,Total assets,110
        B,2019,Sales,5
        B,2019,Employees,3
        """,
    "long form with unknown headers": """
        IČO,Rok,Riadok,Bežné
        A,2019,Tržby,10
        A,2019,Majetok,100
        A,2020,Tržby,12
        A,2020,Majetok,110
        B,2019,Tržby,5
        B,2019,Majetok,50
        """,
    "firms and items down, years across": """
        Company,Item,2019,2020
        A,Sales,10,12
        ,Total assets,100,110
        B,Sales,5,
        ,Total assets,50,
        """,
}


@pytest.mark.parametrize("layout", SAME_STATEMENTS)
def test_every_layout_gives_the_same_panel(files, layout):
    assert figures(files.read(SAME_STATEMENTS[layout]), "revenue", "total_assets") == TWO_YEARS


def test_rows_are_numbered_as_in_the_spreadsheet_and_all_accounted_for(files):
    panel = files.read(SAME_STATEMENTS["titles, blanks, totals and footnotes"])
    assert panel.rows["source_row"].tolist() == [6, 8, 11]
    assert panel.set_aside["source_row"].tolist() == [10, 12, 13]
    assert causes(panel) == {"Heading, total or note": 3}


def test_a_stray_blank_firm_is_not_given_to_the_firm_above(files):
    panel = files.read("firm,year,sales\nA,2019,1\nA,2020,2\n,2021,3\nB,2019,4\n")
    assert values(panel, "revenue") == [1, 2, 4]
    assert causes(panel) == {"No firm": 1}


def test_a_company_called_total_is_kept(files):
    panel = files.read("firm,sector,year,sales\nTOTAL,Oil,2019,9\nA,Gas,2019,1\nTotal,,2019,10\n")
    assert figures(panel) == [("A", "2019"), ("TOTAL", "2019")]


def test_a_row_with_an_unquoted_separator_is_set_aside(files):
    panel = files.read("firm,year,sales\nA,2019,1\nB, Inc,2019,2\nC,2019,1,500\n")
    assert figures(panel) == [("A", "2019")]
    assert causes(panel) == {"More cells than the header": 2}


def test_units_may_differ_by_year_and_by_row(files):
    wide = files.read("firm,Sales th EUR 2019,Sales m EUR 2020\nA,1500,2\n")
    assert (values(wide, "revenue"), wide.currency) == ([1.5e6, 2e6], "EUR")
    long = files.read("firm,year,item,unit,value\nA,2019,Sales,EUR k,2\nB,2019,Sales,EUR,3\n")
    assert values(long, "revenue") == [2000, 3]


def client_workbook(files, name="Acme Ltd", file="accounts.xlsx", sales=900, year=2023):
    dates = [None, "Note", date(year, 12, 31), date(year - 1, 12, 31)]
    sheets = {
        "Cash flow": [dates, ["Inventories", None, -7, 3], ["Depreciation", None, 30, 28]],
        "Balance sheet": [
            [name],
            ["Balance sheet (in thousands of EUR)"],
            [],
            dates,
            ["Non-current assets"],
            ["Trade receivables", 4, 1, 1],
            ["Current assets"],
            ["Inventories", 5, 40, 33],
            ["Trade receivables", 6, 60, 55],
            ["Total", None, 100, 88],
            ["Total assets", None, 500, 450],
        ],
        "P&L": [
            ["EUR '000"],
            [*dates, f"Budget {year + 1}", "Change %"],
            ["Revenue", 2, sales, 800, 999, 12.5],
            ["Cost of sales", None, "(600)", "(550)", "(700)", 9.1],
        ],
        "Parent balance sheet": [dates, ["Cash", None, 1, 1], ["Total assets", None, 9, 9]],
    }
    return files.workbook(sheets, file)


def test_one_firms_statements_on_separate_sheets(files):
    panel = files.read(client_workbook(files))
    items = ["inventory", "receivables", "current_assets", "revenue", "cost_of_sales"]
    assert figures(panel, *items) == [
        ("Acme Ltd", "2022", 33e3, 55e3, 88e3, 800e3, 550e3),
        ("Acme Ltd", "2023", 40e3, 60e3, 100e3, 900e3, 600e3),
    ]
    assert "cash" not in panel.items
    assert panel.currency == "EUR"


def test_many_workbooks_make_a_panel_of_figures_as_first_filed(files):
    panel = files.read(
        client_workbook(files, file="a.xlsx", year=2024),
        client_workbook(files, file="b.xlsx", sales=950),
        client_workbook(files, "Beta GmbH", "c.xlsx"),
    )
    assert figures(panel, "revenue")[:3] == [
        ("Acme Ltd", "2022", 800e3),
        ("Acme Ltd", "2023", 950e3),
        ("Acme Ltd", "2024", 900e3),
    ]
    assert panel.firm_count == 2
    assert causes(panel) == {"Restated in a later file": 1}


def test_statements_in_separate_files_are_joined_by_the_firm_in_their_names(files):
    paths = [
        files.text(
            "name,12/31/2022\nTotalAssets,500\n\tInventory,40\n", "XY_annual_balance-sheet.csv"
        ),
        files.text(
            "name,ttm,12/31/2022\nTotalRevenue,9,8\nNetIncome,2,1\n", "XY_annual_financials.csv"
        ),
        files.text(
            "name,12/31/2022\nOperatingCashFlow,3\nInventory,-4\nNetIncome,7\n",
            "XY_annual_cash-flow.csv",
        ),
    ]
    items = ["total_assets", "inventory", "revenue", "net_income", "operating_cash_flow"]
    assert figures(files.read(*paths), *items) == [("XY", "2022", 500, 40, 8, 1, 3)]


def test_statements_one_under_another_keep_their_own_dates_and_units(files):
    text = """
        Company: Acme
        Cash flow statement (EUR)
        ,2023,2022
        Inventories,-5,-6
        Net cash from operating activities,70,60

        Balance sheet (EUR thousands)
        ,2021,2022,2023
        Inventories,1,2,3
        Total assets,2019,2020,2021
        """
    assert figures(files.read(text), "inventory", "total_assets", "operating_cash_flow") == [
        ("Acme", "2021", 1000, 2019e3, None),
        ("Acme", "2022", 2000, 2020e3, 60),
        ("Acme", "2023", 3000, 2021e3, 70),
    ]


def test_the_group_column_beats_the_company_column(files):
    text = ",Company,,Group,\n,2023,2022,2023,2022\nRevenue,1,2,30,40\nTotal assets,5,6,70,80\n"
    assert values(files.read(text), "revenue") == [40, 30]


def test_this_year_and_last_are_dated_from_the_title(files):
    text = """
        利润表
        编制单位：甲公司,2021年,单位：万元
        项目,本期金额,上期金额
        营业收入,5,4
        净利润,2,1
        """
    assert figures(files.read(text), "revenue") == [
        ("甲公司", "2020", 4e4),
        ("甲公司", "2021", 5e4),
    ]


def test_a_quarterly_report_with_three_and_nine_month_columns(files):
    sheets = {
        "Cover": [
            ["Cover", "9 Months Ended"],
            [None, "Jun. 25, 2022"],
            ["Entity Registrant Name", "Pear Inc."],
            ["Current Fiscal Year End Date", "--09-24"],
        ],
        "Operations": [
            [
                "Statements of Operations - USD ($) $ in Millions",
                "3 Months Ended",
                "9 Months Ended",
            ],
            [None, "Jun. 25, 2022", "Jun. 25, 2022"],
            ["Net sales", 80, 300],
        ],
        "Balance Sheets": [
            ["Balance Sheets - USD ($) $ in Millions", "Jun. 25, 2022", "Sep. 25, 2021"],
            ["Total assets", 330, 350],
        ],
        "Debt (Details)": [["Debt (Details)", "Jun. 25, 2022"], ["Inventories", 1]],
    }
    panel = files.read(files.workbook(sheets))
    assert figures(panel, "revenue", "total_assets") == [
        ("Pear Inc.", "2021Q4", None, 350e6),
        ("Pear Inc.", "2022Q3", 80e6, 330e6),
    ]
    assert "inventory" not in panel.items


def test_a_sheet_for_each_firm_or_year_or_item(files):
    def firm(sales):
        return [["Item", 2020], ["Sales", sales], ["Total assets", 9]]

    by_firm = files.workbook({"North": firm(1), "South": firm(2)})
    assert figures(files.read(by_firm), "revenue") == [("North", "2020", 1), ("South", "2020", 2)]
    header = ["Company", "Sales"]
    by_year = files.workbook(
        {"2019": [header, ["A", 1]], "FY2020": [header, ["A", 2]], "Notes": [["Hi"]]}
    )
    assert figures(files.read(by_year), "revenue") == [("A", "2019", 1), ("A", "2020", 2)]
    assert figures(files.read(by_year, sheet="fy2020"), "revenue") == [("A", "undated", 2)]
    years = ["Company", 2019]
    by_item = files.workbook({"Sales": [years, ["A", 1]], "Total assets": [years, ["A", 9]]})
    assert figures(files.read(by_item), "revenue", "total_assets") == [("A", "2019", 1, 9)]


def test_layout_and_header_can_be_corrected(files):
    text = "firm,Sales 2019,Sales 2020\nA,1,2\n"
    assert files.read(text, layout="rows", mapping={"Sales 2020": "revenue"}).periods == (
        "undated",
    )
    odd = "one,two,three\nwho,when,what\nA,2019,5\n"
    mapping = {"who": "firm", "when": "period", "what": "revenue"}
    assert figures(files.read(odd, header_row=2, mapping=mapping), "revenue") == [("A", "2019", 5)]
    with pytest.raises(InputError, match="no years in its column headers"):
        files.read("firm,revenue\nA,1\n", layout="years")


def test_unknown_captions_and_headers_can_be_mapped(files):
    text = "Line,2019,2020\nTakings,1,2\nWhat we own,8,9\n"
    panel = files.read(
        text, mapping={"Takings": "revenue", "What we own": "total_assets"}, firm="Me"
    )
    assert figures(panel, "revenue") == [("Me", "2019", 1), ("Me", "2020", 2)]
    long = "who,when,what,how much,rate\nA,2019,Takings,5,1.5\n"
    mapping = {"who": "firm", "when": "period", "what": "item", "how much": "value"}
    assert values(files.read(long, mapping=mapping | {"Takings": "revenue"}), "revenue") == [5]


def test_an_older_filing_with_its_unit_under_the_header_and_tables_in_its_notes(files):
    sheets = {
        "Statement 1": [
            ["Realty Income Corp (USD $)", "Dec. 31, 2013"],
            ["In Millions, except Share data in Thousands, unless otherwise specified"],
            ["Net sales", 90],
            ["Membership fees", 10],
            ["Total revenue", 100],
            ["Operating income", 8],
            ["Total assets", 70],
            ["Products"],
            ["Net sales", 60],
        ],
        "Fair values": [["Fair values", "Level 1", "Level 2"], ["Cash and cash equivalents", 1, 2]],
    }
    panel = files.read(files.workbook(sheets))
    assert figures(panel, "revenue", "total_assets") == [("Realty Income Corp", "2013", 1e8, 7e7)]
