"""Saved models: the format, its migrations, and from_dict."""
