"""How well a model does: its errors, seen and unseen, and the classical tests."""
