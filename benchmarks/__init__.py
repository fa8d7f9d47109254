"""Speed, as ratios to baselines that are timed in the same run."""
