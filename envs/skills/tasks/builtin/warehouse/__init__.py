"""Levels from 5: questions about related tables, under a handbook that is composed from parts."""
