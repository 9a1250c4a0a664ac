"""Times of nnclone's public calls beside its peers. Run ``python -m benchmarks --help``."""
