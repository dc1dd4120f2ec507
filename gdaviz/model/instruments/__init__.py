"""What the probe, the whitening, the turned axis, the histogram and the threshold compute."""
