"""Questions that the window asks. None of them ever interrupts drawing."""
