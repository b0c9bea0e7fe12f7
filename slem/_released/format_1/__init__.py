"""What `slem.tuning` was in format 1: its names, and its stored models."""
