"""Things to look at: plots, and the worked steps of a fit."""
