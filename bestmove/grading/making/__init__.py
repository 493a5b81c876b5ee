"""Generates the questions of exams."""
