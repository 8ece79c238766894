import pandas as pd
from finanomaly.statements.checks.log import Log
def check_figures(rows: pd.DataFrame, log: Log) -> pd.DataFrame:
    return rows
