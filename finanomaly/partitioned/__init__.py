"""Training, scoring and screening of partitioned Parquet on a Dask cluster."""
