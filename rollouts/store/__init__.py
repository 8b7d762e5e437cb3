"""What a run keeps on disk, and datasets made from it."""
