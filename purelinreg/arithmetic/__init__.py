"""Single numbers and lists of them: exact, with many digits, and on every interpreter."""
