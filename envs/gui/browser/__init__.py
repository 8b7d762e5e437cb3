"""Headless Chromium as a screen: its process, its protocol, its pages and their input devices."""
