"""Runs a command as on a kernel that has no Landlock: `python without_landlock.py COMMAND...`."""

import errno
import os
import sys

PREFIX = [sys.executable, __file__]

if __name__ == "__main__":
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for name in ("landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self"):
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), name)
    rules.load()
    os.execv(sys.argv[1], sys.argv[1:])
