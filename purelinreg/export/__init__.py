"""A fitted model in other forms: an equation, source code, or a picture."""
