"""How workers share work through the database: heartbeats, the webhook, runs and matches."""
