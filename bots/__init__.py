"""Computer players, and clients that play the lab's protocol directly or over sockets."""
