"""Elementwise operators: rows of a formula and a Rule, over the one planner in rule.py."""
