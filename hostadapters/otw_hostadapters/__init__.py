"""A package for each host. The modules beside them are shared, and light enough for the hook."""
