"""The task families, by application. Their names and their order decide the released ids."""
