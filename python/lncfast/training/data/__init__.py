"""Labelled transcripts, from files to a data set."""
