"""Trains the models that tell coding from non-coding."""
