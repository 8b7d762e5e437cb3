"""Swarm and beam search over anything that lists its moves."""
