"""What `wulin world` and `wulin player` share."""
