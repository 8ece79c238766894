from finanomaly.ui import session
from finanomaly.ui.text import page_header

page_header("Detector", "What should screen them?")
session.require_run()
