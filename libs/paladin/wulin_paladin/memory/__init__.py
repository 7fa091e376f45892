"""What one playthrough has seen. It all follows from the recorded inputs and notes."""
