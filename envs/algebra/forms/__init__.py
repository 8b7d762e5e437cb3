"""Reaching a given form: an engine whose moves also take factors out, regroup and split."""
