"""Blocks, factorisations, distances, scaling and tree storage."""
