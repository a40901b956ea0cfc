"""Runs on a Dask cluster: `client` hands out shares of the input, and `worker` does them."""
