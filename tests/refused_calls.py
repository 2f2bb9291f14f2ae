"""Stands in for a machine that lacks some of the guards."""

import errno


def refusing(*calls):
    """Makes a new process see a kernel, a container or an emulator that refuses these system calls."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call, *conditions in calls:
        rules.add_rule(pyseccomp.ERRNO(errno.EINVAL), call, *(pyseccomp.Arg(0, pyseccomp.EQ, n) for n in conditions))
    return rules.load
