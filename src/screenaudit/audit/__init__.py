"""The spec, the plan, the runner and the findings."""
