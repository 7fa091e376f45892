"""The two ways out: an SMTP relay and a Maildir."""
