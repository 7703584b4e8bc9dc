def soarctl_probe_items(count=None, **kwargs):
    """
    Gives soarctl_probe a list to filter.
    """
    ############################ Custom Code Goes Below This Line #################################
    # Each m is some item's n, but only the middle item's is its own.
    return [{"n": n, "m": int(count) + 1 - n} for n in range(1, int(count or 0) + 1)]
