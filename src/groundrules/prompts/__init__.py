"""Prompts: sandboxed Jinja templates that see the pack's own rules."""
