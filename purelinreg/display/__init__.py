"""Tables, sentences, plots, source code and worked steps. The numbers come from stats/."""
