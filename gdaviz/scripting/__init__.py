"""`gdaviz.show` and `gdaviz.plot`. Each runs the command in a process of its own, which alone loads Qt."""
