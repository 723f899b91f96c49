"""Designs, their schedules, and play without a server."""
