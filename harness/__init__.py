"""Plans, builds, runs, checks and stores measurements."""
