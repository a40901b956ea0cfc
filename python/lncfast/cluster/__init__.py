"""Runs on a Dask cluster: `client` hands out parts of the input, and `worker` does them."""
