"""What is wrong with a file: the real schemas, and the rules that schemas cannot express."""
