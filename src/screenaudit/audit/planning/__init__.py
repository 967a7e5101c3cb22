"""From a spec to a plan. Nothing here calls a screener."""
