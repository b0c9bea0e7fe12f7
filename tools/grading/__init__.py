"""The parts of `make assignments` and `make grade`."""
