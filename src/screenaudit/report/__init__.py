"""Reports, made from an audit's results alone."""

# Results hold only a measure's name, so every module that declares measures must have been loaded.
import screenaudit.audit.baselines.measures
import screenaudit.audit.explain.remedies.measures
import screenaudit.probes.registry
import screenaudit.records.measures  # noqa: F401
