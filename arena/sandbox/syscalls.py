"""The system calls that confined code may make. Everything else fails."""

import ctypes
import errno
import fcntl
import os
import resource
import socket
import sys
import termios
from functools import cache
from typing import Any

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

# Landlock decides which paths these may touch.
_FILES = """
    creat close read readv pread64 preadv write writev pwrite64 pwritev lseek _llseek stat
    lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync umask
    dup dup2 dup3 pipe pipe2 fadvise64 sendfile copy_file_range flock execve
"""
_MEMORY = "brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy pkey_alloc pkey_mprotect"
_WAITING = """
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2
    futex nanosleep clock_nanosleep pause sched_yield wait4 waitid restart_syscall timerfd_create timerfd_settime
    getsockname getsockopt recvfrom sendto
"""
_ITSELF = """
    exit exit_group getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid getpgrp getrlimit
    getrusage getpriority getrandom getcpu times time gettimeofday clock_gettime clock_getres uname sysinfo arch_prctl
    set_tid_address set_robust_list rseq sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending
    sigaltstack alarm setitimer getitimer capget
"""
# These fail with "not permitted" and not with "no such call", so that the bot's traceback says what happened.
_REFUSED = "socket ptrace chmod fchmod fchmodat chown fchown fchownat truncate utimensat symlink symlinkat link linkat"

_CLONE_THREAD = 0x10000
_CLONE_FILES = 0x400
_CLOSE_RANGE_UNSHARE = 2
_SOCKET_TYPE = 0xF
_PR_SET_NAME = 15
_PR_GET_NAME = 16
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_PR_SVE_GET_VL = 51  # on ARM, older releases of Java crash if they may not ask for the length of a vector
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_BYTES = 8
_OWN_PID = 0x7A5C3E1F  # stands for the child's id in the compiled filter, and is no other number there
_HARMLESS_IOCTLS = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIONREAD, termios.FIONBIO, 0x5450, 0x5451)
_HARMLESS_FCNTLS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_FILE_LOCKS = (fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW)
_OWN_LIMITS = (resource.RLIMIT_STACK, resource.RLIMIT_AS, resource.RLIMIT_CPU)
_DENY = ERRNO(errno.EPERM)


_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_ulong, ctypes.c_ulong]


class _Program(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def enforce(may_fork: bool) -> None:
    # libseccomp's own `load` would compile the filter anew in every child, which is a quarter of the cost of a start.
    placeholder, own_pid = (number.to_bytes(4, sys.byteorder) for number in (_OWN_PID, os.getpid()))
    instructions = compiled_filter(may_fork).replace(placeholder, own_pid)
    program = _Program(len(instructions) // _INSTRUCTION_BYTES, instructions)
    for option, value, pointer in (
        (_PR_SET_NO_NEW_PRIVS, 1, None),
        (_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program)),
    ):
        if _prctl(option, value, pointer, 0, 0) != 0:
            raise OSError(ctypes.get_errno(), "seccomp")


@cache
def compiled_filter(may_fork: bool) -> bytes:
    reader, writer = os.pipe()  # the filter is about 2 KB, which any pipe holds
    with os.fdopen(reader, "rb") as compiled:
        with os.fdopen(writer, "wb") as file:
            _filter(may_fork).export_bpf(file)
        return compiled.read()


def _filter(may_fork: bool) -> Any:
    calls = pyseccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for name in (_FILES + _MEMORY + _WAITING + _ITSELF).split():
        _add(calls, ALLOW, name)
    for name in _REFUSED.split():
        _add(calls, _DENY, name)
    # Before Linux 6.2, Landlock lets O_TRUNC empty any file that may be read.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, wanted in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            _add(calls, ALLOW, name, Arg(flags, MASKED_EQ, mask, wanted))
    for name in ("fork", "vfork"):
        _add(calls, ALLOW if may_fork else _DENY, name)
    # All threads keep one table of open files, so that the meter sees every file.
    _add(calls, ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD | _CLONE_FILES, _CLONE_THREAD | _CLONE_FILES))
    _add(calls, ALLOW, "close_range", Arg(2, MASKED_EQ, _CLOSE_RANGE_UNSHARE, 0))
    _add(calls, ALLOW if may_fork else _DENY, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, 0))
    # Java and asyncio need a pair of streams, which can reach only each other.
    _add(calls, ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM))
    for request in _HARMLESS_IOCTLS:
        _add(calls, ALLOW, "ioctl", Arg(1, EQ, request))
    for request in _HARMLESS_FCNTLS + _FILE_LOCKS:
        _add(calls, ALLOW, "fcntl", Arg(1, EQ, request))
    for request in (_PR_SET_NAME, _PR_GET_NAME, _PR_SVE_GET_VL):
        _add(calls, ALLOW, "prctl", Arg(0, EQ, request))
    _add(calls, ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    for limit in _OWN_LIMITS:
        _add(calls, ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(1, EQ, limit))
    for name in ("kill", "tgkill"):
        _add(calls, ALLOW, name, Arg(0, EQ, _OWN_PID))
        _add(calls, _DENY, name, Arg(0, pyseccomp.NE, _OWN_PID))
    return calls


def _add(calls: Any, action: int, name: str, *conditions: Any) -> None:
    number = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name)
    if number >= 0:  # not every processor has every call
        calls.add_rule(action, number, *conditions)
