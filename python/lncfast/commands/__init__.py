"""What attaches files and reports to an analysis or a training."""
