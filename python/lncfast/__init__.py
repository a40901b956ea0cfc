"""Tell protein-coding transcripts from long non-coding RNAs, and name other ncRNAs."""

import lazy_loader

# `__init__.pyi` lists the public names. Each is imported when it is first used, since some bring
# NumPy, scikit-learn or Dask.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
