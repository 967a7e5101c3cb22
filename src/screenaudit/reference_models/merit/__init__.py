"""What a posting asks for, and the evidence that a resume gives for it. The baselines share it."""
