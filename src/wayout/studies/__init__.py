"""Many runs, made into tables."""
