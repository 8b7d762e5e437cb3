"""One package for each kind of file, and the modules that those packages build on."""
