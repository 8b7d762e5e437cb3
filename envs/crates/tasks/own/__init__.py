"""Read and write the task files that `truegym mint` makes."""
