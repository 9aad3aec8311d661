"""The models beyond LinearRegression, a file to each, and the solvers that only they need."""
