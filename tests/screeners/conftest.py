from tests.audit.shortcuts import small_panel  # noqa: F401
