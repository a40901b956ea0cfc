"""Training. scikit-learn is imported here only."""
