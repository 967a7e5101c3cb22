"""Gemini on Google Cloud's Vertex AI."""

from typing import Any

from google.oauth2.credentials import Credentials

from screenaudit.screeners import redaction
from screenaudit.screeners.adapters.llm import gemini_api
from screenaudit.screeners.adapters.llm import server as common
from screenaudit.screeners.adapters.llm.gemini_api import MODEL_FIELD, completion_in, tokens_in
from screenaudit.screeners.settings import ScreenerSettings

__all__ = ["MODEL_FIELD", "Client", "completion_in", "home", "tokens_in"]

_HOSTS = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}


def home(settings: ScreenerSettings) -> common.Home:
    host = _HOSTS.get(settings.region or "", f"{settings.region}-aiplatform")
    return common.Home(f"https://{host}.googleapis.com")


class Client(gemini_api.Client):
    def _account(self, settings: ScreenerSettings, server: common.Server) -> dict[str, Any]:
        return {
            "vertexai": True,
            "project": redaction.with_variables(settings.project or ""),
            "location": settings.region,
            # Given a token that never ends, the SDK neither looks for one nor renews it.
            "credentials": Credentials(server.key),  # type: ignore[no-untyped-call]
        }

    def _resource(self, model: str) -> str:
        """A tuned model is named by its endpoint."""
        return model if "/" in model else f"publishers/google/models/{model}"

    def _version(self, settings: ScreenerSettings) -> str | None:
        return "v1"
