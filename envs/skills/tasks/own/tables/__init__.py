"""Read users' table files, in the forms in which people really save them."""
