"""The site's settings. Build it from the project's folder: sphinx-build -W -c docs . build/site

The whole project is the source, so that the pages' relative links also work in the repository.
"""

import sys
from pathlib import Path

from pygments.lexers.special import TextLexer

DOCS = Path(__file__).parent
sys.path[:0] = [str(DOCS), str(DOCS.parent)]

import nnclone  # noqa: E402

project = "nnclone"
author = "the nnclone authors"
copyright = author
release = nnclone.__version__

root_doc = "docs/index"
include_patterns = ["README.md", "docs/**.md", "nnclone/data/README.md"]
exclude_patterns = [".*", "build", "docs/.*"]

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "directives",
]
myst_heading_anchors = 4
default_role = "py:obj"  # `train` in a docstring becomes a link
smartquotes = False  # they would change --seed and 'trainlm'

add_module_names = False
autodoc_typehints = "none"  # the docstrings give types and shapes
# scikit-learn adds the set_ methods, and `shape` would turn that word into a link everywhere.
autodoc_default_options = {"exclude-members": "shape, set_fit_request, set_score_request"}
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
autosummary_generate = False
napoleon_google_docstring = False
napoleon_custom_sections = [("Attributes", "params_style")]  # an entry may name several
napoleon_use_param = False
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"nnclone {release}"
html_copy_source = False


def setup(app):
    app.add_lexer("csv", TextLexer)  # Pygments has no colours for CSV
