"""Planning, caching and running the per-molecule stages."""
