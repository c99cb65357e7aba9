"""What is kept outside the log: accounts, tokens, short-lived claims, rates and webhooks."""
