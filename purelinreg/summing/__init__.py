"""XᵀX and Xᵀy, in floats or exactly, and their elimination. The speed tricks live here."""
