"""One module per library that nnclone is timed against, all in float64."""
