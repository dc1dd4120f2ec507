"""What every other part rests on: arrays, matrices, a Gaussian, caches, limits, errors and wording."""
