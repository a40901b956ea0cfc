"""Trains the models that name the class of an ncRNA."""
