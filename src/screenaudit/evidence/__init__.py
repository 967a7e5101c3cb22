"""The store of requests and raw replies, from which every figure is recomputed."""
