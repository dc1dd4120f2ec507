"""What lessons ask of a scene: its numbers by name, goals, and the worth of a guess."""
