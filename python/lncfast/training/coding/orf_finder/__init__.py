"""The ORF finder, which every coding model carries."""
