"""The models, a file for each, and what they share: model.py, info.py, design.py and family.py."""
