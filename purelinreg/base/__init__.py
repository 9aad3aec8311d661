"""What every model shares: its fits, its interface and its saved form."""
