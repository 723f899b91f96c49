"""Every use of oTree's internals. oTree is pinned, and tests/lab/test_adapter.py shows why each is needed.

`database` and `sessions` are installed when oTree loads the apps' models, so under every oTree command.
`web` installs the rest when it loads their pages.
"""
