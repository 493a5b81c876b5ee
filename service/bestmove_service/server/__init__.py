"""What `bestmove serve` runs the Flask app on."""
