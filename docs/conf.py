"""Sphinx's settings for the manual."""

import lncfast

project = "lncfast"
release = lncfast.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinxarg.ext"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
# Docstrings mark code with single backticks, as Markdown does.
default_role = "literal"
# With smart quotes, `--strand` in an option's help would get a dash.
smartquotes = False
add_module_names = False
hidden_members = [
    # Those of a dict, which a Table does not use or refuses.
    "keys, values, items, get, update, setdefault, pop, popitem, clear",
    # Those that scikit-learn adds to an estimator.
    "set_fit_request, set_predict_request, set_score_request, set_transform_request",
    # Those of a Model that only training needs.
    "from_parts, from_bytes, paths, arrays, changed, with_arrays_of, evaluator",
]
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "exclude-members": ", ".join(hidden_members),
}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
# The reference follows this order: functions, classes, exceptions.
lncfast.__all__.sort(key=lambda name: (name[0].isupper(), name.endswith(("Error", "Warning"))))
