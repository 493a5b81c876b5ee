"""The experiments behind docs/results.md. Each gives one table, and may draw a plot."""
