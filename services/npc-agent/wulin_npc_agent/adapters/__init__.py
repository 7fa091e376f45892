"""The two things that can speak for a character."""
