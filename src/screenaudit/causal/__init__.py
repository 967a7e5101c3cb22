"""The causal split of recorded outcomes, as measures and findings."""
