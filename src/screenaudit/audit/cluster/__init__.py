"""Work on other processes and machines, through Dask."""

from screenaudit.audit.cluster.client import open_cluster

__all__ = ["open_cluster"]
