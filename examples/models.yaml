# Copy this file to models.yaml and edit it. docs/reference/models.md lists every key.
models:
  # Any OpenAI-compatible server.
  - name: agent
    base_url: http://127.0.0.1:8000/v1
    model: my-model
    cost_1m_token_dollar: {prompt_price: 0.2, completion_price: 0.6}

  # With no base_url, litellm reaches the provider, and knows its key's variable and its prices.
  - name: user
    model: openai/gpt-5.6

  - name: judge
    model: anthropic/claude-sonnet-5-5
