"""From checked columns to a solution of the normal equations, and its predictions."""
