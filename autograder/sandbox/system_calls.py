"""The system calls that student code may make."""

import errno
import os
import socket
from typing import Any

# Anything else fails with EPERM: sockets, new processes, modes and owners, links, IPC, io_uring, ptrace, mounts.
_FREE_CALLS = """
    read write readv writev pread64 pwrite64 sendto recvfrom lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir
    unlink unlinkat rmdir rename renameat renameat2 mmap munmap mremap mprotect madvise brk futex
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend sigaltstack restart_syscall pause
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times alarm setitimer getitimer
    poll ppoll select pselect6 sched_yield sched_getaffinity getcpu getrandom getrusage getrlimit sysinfo uname
    getpid gettid getppid getuid geteuid getgid getegid set_robust_list set_tid_address rseq exit exit_group
    epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 pipe2 getsockname flock
"""
_SOCKET_TYPE_MASK = 0xF
_CLONE_THREAD = 0x10000
_HARMLESS_FCNTL = (0, 1, 2, 3, 1030)  # duplicate a descriptor, its close-on-exec flag, read its mode
_LOCKING_FCNTL = (5, 6, 7, 36, 37, 38)  # SQLite locks its file
_HARMLESS_IOCTL = (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)  # terminal queries, blocking, close-on-exec


def system_call_filter() -> Any:
    """The seccomp filter, ready to load."""
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EPERM))
    for name in _FREE_CALLS.split():
        rules.add_rule(ALLOW, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate the file.
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        # Only folders that the grader can remove again.
        rules.add_rule(ALLOW, name, Arg(mode, MASKED_EQ, 0o700, 0o700))
    for name, commands in (("fcntl", _HARMLESS_FCNTL + _LOCKING_FCNTL), ("ioctl", _HARMLESS_IOCTL)):
        for command in commands:
            rules.add_rule(ALLOW, name, Arg(1, EQ, command))
    # asyncio wakes itself through such a pair. Unlike a datagram pair, it can send to no other address.
    stream = Arg(1, MASKED_EQ, _SOCKET_TYPE_MASK, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # seccomp cannot see clone3's flags; on ENOSYS the C library uses clone.
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")
    return rules
