"""What the probe, the whitening and the histogram compute."""
