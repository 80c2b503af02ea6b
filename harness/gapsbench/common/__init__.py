"""What every other package uses: errors, files, paths, progress, and reading what users write."""
