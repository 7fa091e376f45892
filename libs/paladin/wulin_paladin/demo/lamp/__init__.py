"""The Lamp of Mist Ferry: a longer adventure, laid out anew for each seed."""
