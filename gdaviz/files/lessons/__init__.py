"""Lessons: steps that are each a scene with a few words. They are data, never code."""
