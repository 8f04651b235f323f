"""Samples of the elementwise operators: rows from which table.py derives the cases."""
