"""L3TR, the position-robust listwise ranker of Du and Liu (arXiv 2604.02200)."""
