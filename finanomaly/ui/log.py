"""Who did what and when in the open engagement."""

import pandas as pd
import streamlit as st

from finanomaly.ui import session


def log_table() -> None:
    log = session.engagement().history().iloc[::-1]
    st.caption("Entries can only be added, never changed or removed.")
    st.dataframe(
        log.assign(at=pd.to_datetime(log["at"], utc=True)),
        hide_index=True,
        column_config={
            "at": st.column_config.DatetimeColumn("When (UTC)", format="D MMM YYYY, HH:mm:ss"),
            "who": "Who",
            "user": "Account",
            "action": "What",
            "detail": st.column_config.TextColumn("Detail", width="large"),
        },
        alt="Who did what and when, newest first",
    )
