"""The tests of RiMEA, IMO, NIST and ISO. A scenario file, and its function, serve every standard that shares it."""
