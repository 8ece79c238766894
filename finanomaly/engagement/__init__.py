"""What is kept: the store, background jobs, review, exports and the workpaper."""
