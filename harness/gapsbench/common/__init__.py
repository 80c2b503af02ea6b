"""What every package uses: errors, files, paths, progress, and readers for what users write."""
