"""Studies, which compare agents by the fighters that they write. See docs/studies.md."""
