"""Samples of the operators that only move elements."""
