"""Factorisations, solvers and other linear algebra beside the products."""
