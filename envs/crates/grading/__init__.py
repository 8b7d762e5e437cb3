"""What a submission must keep, and how far it solves its task."""
