"""Self-contained HTML pages about a run or a model.

All but a catalogue's need the extra `plots`.
"""
