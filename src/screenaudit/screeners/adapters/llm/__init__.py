"""Language models behind the APIs of OpenAI, Anthropic and Google."""
