"""What a fit says about the world: summaries, intervals and checks of its assumptions."""
