"""What makes the questions of an exam."""
