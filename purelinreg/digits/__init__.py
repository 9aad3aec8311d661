"""Can this answer be trusted? The error bound, the precise solve and dependent columns."""
