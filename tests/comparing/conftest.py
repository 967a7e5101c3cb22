from tests.audit.shortcuts import batched_calls, shared_resumes  # noqa: F401
