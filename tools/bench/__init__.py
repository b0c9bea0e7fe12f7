"""Benchmarks: speed as a ratio to a peer in the same run, and peak memory."""
