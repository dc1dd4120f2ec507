"""The report on a fit: one list of sections, for the terminal, the window, HTML and PDF."""
