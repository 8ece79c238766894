from finanomaly.ui.text import page_header

page_header("Engagements", "PLACEHOLDER: its owner overwrites this file")
