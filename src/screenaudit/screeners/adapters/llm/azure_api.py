"""Azure OpenAI: OpenAI's chat completions, for a deployment of the user's own."""

import openai

from screenaudit.screeners.adapters.llm import openai_api
from screenaudit.screeners.adapters.llm import server as common
from screenaudit.screeners.adapters.llm.openai_api import MODEL_FIELD, completion_in, tokens_in
from screenaudit.screeners.settings import ScreenerSettings

__all__ = ["MODEL_FIELD", "Client", "completion_in", "home", "tokens_in"]


def home(settings: ScreenerSettings) -> common.Home:
    return common.Home(settings.base_url or "")


class Client(openai_api.Client):
    def _open(self, settings: ScreenerSettings, server: common.Server) -> openai.OpenAI:
        options = common.client_options(settings, server)
        endpoint = options.pop("base_url").rstrip("/").removesuffix("/v1").removesuffix("/openai")
        if settings.api_version is None:
            return openai.OpenAI(**options, base_url=f"{endpoint}/openai/v1")
        if server.access.bearer:  # Azure would go by an api-key header, whatever the token.
            options["azure_ad_token"] = options.pop("api_key")
        return openai.AzureOpenAI(
            **options, azure_endpoint=endpoint, api_version=settings.api_version
        )
