"""The two ways for mail to come in, SMTP and a webhook, and DNS."""
