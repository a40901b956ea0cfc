"""Jobs, sources, tables, outputs and model files."""
