"""An interviewer that asks follow-up questions, so that modest people are not underrated."""
