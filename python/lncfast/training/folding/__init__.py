"""Trains the folding model."""
