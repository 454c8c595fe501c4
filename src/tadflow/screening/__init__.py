"""The fingerprint tier: build a library, predict it in milliseconds, pick a shortlist."""

TARGETS = ("delta_est_ev", "oscillator_strength", "da_angle_deg")
