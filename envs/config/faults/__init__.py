"""The mistakes that people make in these files, and how to put them into one."""
