"""The Slack app: a factory, thin listeners, and pure Block Kit builders."""
