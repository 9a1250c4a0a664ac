"""``python -m nnclone``."""

import sys

from nnclone.cli import main

if __name__ == "__main__":
    sys.exit(main())
