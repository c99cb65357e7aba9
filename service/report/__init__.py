"""Figures across many games. docs/report.md explains each test."""
