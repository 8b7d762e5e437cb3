"""Training settings for Transformers, TRL and similar tools."""
