"""What `wulin audit`, `log`, `backup` and `restore` are made of."""
