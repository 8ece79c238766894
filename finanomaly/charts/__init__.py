"""Tables to figures, shared by the pages and the workpaper."""
