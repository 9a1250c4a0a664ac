"""Transfer, processing, performance and division functions."""
