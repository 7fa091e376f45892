"""The pictures of this adventure, drawn from shapes. They are the same for every seed."""
