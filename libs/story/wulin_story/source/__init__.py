"""Turns the files that a designer writes into a `World`, or into a list of mistakes."""
