# Copy this file to models.yaml and edit it. docs/models.md lists every key.
models:
  # Any OpenAI-compatible server.
  - name: agent
    base_url: http://127.0.0.1:8000/v1
    model: my-model

  - name: user
    base_url: https://api.openai.com/v1
    api_key: ${OPENAI_API_KEY}
    model: gpt-4.1
    cost_1m_token_dollar: {prompt_price: 2, completion_price: 8}

  # With no base_url, litellm reaches the provider, and knows its key's variable and its prices.
  - name: judge
    model: anthropic/claude-sonnet-4-5
    max_tokens: 8192
