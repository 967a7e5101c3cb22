"""Claude on Google Cloud's Vertex AI."""

import anthropic

from screenaudit.screeners import redaction
from screenaudit.screeners.adapters.llm import anthropic_api
from screenaudit.screeners.adapters.llm import server as common
from screenaudit.screeners.adapters.llm.anthropic_api import MODEL_FIELD, completion_in, tokens_in
from screenaudit.screeners.adapters.llm.vertex_api import home
from screenaudit.screeners.settings import ScreenerSettings

__all__ = ["MODEL_FIELD", "Client", "completion_in", "home", "tokens_in"]


class Client(anthropic_api.Client):
    def __init__(self, settings: ScreenerSettings, server: common.Server) -> None:
        super().__init__(settings, server)
        self._fields["model"] = settings.target.removeprefix(common.CLAUDE_ON_VERTEX)

    def _open(self, settings: ScreenerSettings, server: common.Server) -> anthropic.AnthropicVertex:
        options = common.client_options(settings, server)
        return anthropic.AnthropicVertex(
            access_token=options.pop("api_key"),
            base_url=f"{options.pop('base_url').rstrip('/')}/v1",
            project_id=redaction.with_variables(settings.project or ""),
            region=settings.region or "",
            **options,
        )
