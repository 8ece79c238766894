"""What should screen them? The model in use, training another, and the engagement's models."""

import streamlit as st

from finanomaly.ui.detector.model_in_use import model_in_use
from finanomaly.ui.detector.model_list import model_list
from finanomaly.ui.detector.training_form import training_form
from finanomaly.ui.jobs import job_panel
from finanomaly.ui.tabs import lazy_tabs
from finanomaly.ui.text import page_header

TAB = "detector tab"

page_header("Detector", "What should screen them?")
job_panel("train")
lazy_tabs(
    {
        "In use": model_in_use,
        "Train": lambda: training_form(on_start=lambda: st.session_state.update({TAB: "In use"})),
        "Models": model_list,
    },
    key=TAB,
)
