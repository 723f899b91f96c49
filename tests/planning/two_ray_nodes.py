"""Run a Ray cluster of two nodes on loopback, print its address, and stop it when standard input closes."""

import sys

from ray._private.node import Node
from ray.cluster_utils import Cluster

# Even with no dashboard and usage statistics off, a head node starts an API server that asks cloud metadata
# addresses where it is, and reports that statistics are off. Nothing here needs that server.
assert hasattr(Node, "start_api_server")
Node.start_api_server = lambda *arguments, **options: None

node = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "resources": {"TPU": 0}, "include_log_monitor": False}
head = {"include_dashboard": False, "no_monitor": True}
cluster = Cluster(initialize_head=True, head_node_args=node | head)
try:
    cluster.add_node(**node)
    print(cluster.address, flush=True)
    sys.stdin.read()
finally:
    cluster.shutdown()
