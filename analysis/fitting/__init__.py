"""Estimating and comparing models."""
