"""Fast sorts and top-k for GPU arrays: import `cubscope.torch` or `cubscope.cupy`."""
