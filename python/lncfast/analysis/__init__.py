"""What a model or the core makes of sequences, as tables."""
