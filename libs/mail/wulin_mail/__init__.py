"""What the mail services, the gateway and `wulin mail` share beyond the rules of letters."""
