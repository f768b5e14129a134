"""What every other package builds on: records, columns, hashing, progress, errors and logs."""
