"""The worlds that Wulin comes with, and the loading of any world's folder."""
