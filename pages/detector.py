import streamlit as st

from finanomaly.errors import InputError
from finanomaly.ui import session
from finanomaly.ui.jobs import job_panel
from finanomaly.ui.model_in_use import model_in_use
from finanomaly.ui.model_list import model_list, model_loader
from finanomaly.ui.text import empty_state, page_header, plain
from finanomaly.ui.training_form import training_form

TAB = "detector tab"

page_header("Detector", "What should screen them?")
job_panel("train")
in_use, train, models = st.tabs(["In use", "Train", "Models"], key=TAB, on_change="rerun")

if in_use.open:
    with in_use:
        run = session.run_or_refusal()
        if isinstance(run, InputError):
            empty_state("No model is in use yet", plain(run))
            model_loader()
        else:
            model_in_use(run)
elif train.open:
    with train:
        session.require_statements()
        training_form(on_start=lambda: st.session_state.update({TAB: "In use"}))
else:
    with models:
        model_loader()
        model_list()
