"""The pack format: its model, `extends`, and its schemas."""
