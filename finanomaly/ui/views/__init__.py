"""One module for each extra view that a detector can offer; see `ui.extra_views`."""
