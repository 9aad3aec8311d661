"""What all models share (model, info, design and family), and a file for each model."""
