"""Confine this process, for good: it reads Python, writes to one folder, and reaches nothing else.

On Linux, Landlock guards the files and seccomp the rest. On macOS, Seatbelt guards both.
"""

import errno
import json
import os
import site
import sys
from pathlib import Path

if sys.platform != "win32":
    import resource

MEMORY = 2 * 2**30
_FILE_SIZE = 100_000_000
_CLONE_THREAD = 0x10000
# What arithmetic, imports and threads need. Nothing here makes a socket or a process, signals
# another, changes a file's owner, mode or time, or makes an object that outlives the process.
_CALLS = [
    "read",
    "write",
    "readv",
    "writev",
    "pread64",
    "pwrite64",
    "lseek",
    "close",
    "dup",
    "dup2",
    "dup3",
    "pipe",
    "pipe2",
    "fsync",
    "ftruncate",
    "stat",
    "lstat",
    "fstat",
    "newfstatat",
    "statx",
    "access",
    "faccessat",
    "faccessat2",
    "readlink",
    "readlinkat",
    "getdents64",
    "getcwd",
    "chdir",
    "fchdir",
    "mkdir",
    "mkdirat",
    "rmdir",
    "unlink",
    "unlinkat",
    "rename",
    "renameat",
    "renameat2",
    "umask",
    "brk",
    "mmap",
    "munmap",
    "mremap",
    "mprotect",
    "madvise",
    "msync",
    "futex",
    "set_robust_list",
    "rseq",
    "membarrier",
    "sched_yield",
    "sched_getaffinity",
    "getcpu",
    "poll",
    "ppoll",
    "select",
    "pselect6",
    "pause",
    "restart_syscall",
    "rt_sigaction",
    "rt_sigprocmask",
    "rt_sigreturn",
    "sigaltstack",
    "alarm",
    "setitimer",
    "getitimer",
    "exit",
    "exit_group",
    "nanosleep",
    "clock_nanosleep",
    "clock_gettime",
    "clock_getres",
    "gettimeofday",
    "time",
    "times",
    "getrusage",
    "getpid",
    "getppid",
    "gettid",
    "getuid",
    "geteuid",
    "getgid",
    "getegid",
    "getrandom",
    "getrlimit",
    "uname",
    "sysinfo",
]


def limit() -> None:
    """Limit the size of a file, and on Linux the memory."""
    if sys.platform == "win32":
        return
    limits = {resource.RLIMIT_FSIZE: _FILE_SIZE, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":  # the second covers shared mappings, which the first does not
        limits |= {resource.RLIMIT_DATA: MEMORY, resource.RLIMIT_AS: 2 * MEMORY}
    for kind, most in limits.items():
        if not 0 <= resource.getrlimit(kind)[1] <= most:
            resource.setrlimit(kind, (most, most))


def apply(readable: list[str], scratch: str) -> None:
    """Raises whatever the system's library does where confinement is not to be had."""
    folders = [path for path in readable if os.path.isdir(path)]
    files = [path for path in readable if path not in folders]
    if sys.platform == "linux":
        _landlock(folders, files, scratch)
        _seccomp()
    elif sys.platform == "darwin":
        seatbelt(folders, files, scratch)
    else:
        raise OSError("only Linux and macOS offer it")


def seatbelt(folders: list[str], files: list[str], scratch: str) -> None:
    from nono_py import AccessMode, CapabilitySet, apply

    rules = CapabilitySet()
    for folder in folders:
        rules.allow_path(folder, AccessMode.READ)
    for file in files:
        rules.allow_file(file, AccessMode.READ)
    for folder in _package_folders():
        where = f"(subpath {json.dumps(folder, ensure_ascii=False)}) (vnode-type DIRECTORY)"
        rules.platform_rule(f"(allow file-read* (require-all {where}))")
    rules.allow_path(scratch, AccessMode.READ_WRITE)
    rules.allow_file(os.devnull, AccessMode.READ_WRITE)
    rules.block_network()
    resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))  # which on macOS does not count threads
    apply(rules)


def _package_folders() -> list[str]:
    """Imports list these, though the masters in them cannot be read."""
    folders = (*site.getsitepackages(), site.getusersitepackages())
    return [os.path.realpath(folder) for folder in folders if os.path.isdir(folder)]


def _landlock(folders: list[str], files: list[str], scratch: str) -> None:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False).allow_read(*folders).allow_read_write(scratch)
    rules.add_path_rule(scratch, access=AccessFs.REFER)
    rules.add_path_rule(*_package_folders(), access=AccessFs.READ_DIR)
    rules.add_path_rule(*files, access=AccessFs.READ_FILE)
    rules.add_path_rule(Path(os.devnull), access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.apply()


def _seccomp() -> None:
    import fcntl

    from pyseccomp import ALLOW, EQ, ERRNO, LE, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EACCES))
    for call in _CALLS:
        rules.add_rule(ALLOW, call)
    for call, flags in (("open", 1), ("openat", 2)):  # before Linux 6.2, a reader may truncate
        rules.add_rule(ALLOW, call, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, call, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    rules.add_rule(ALLOW, "fcntl", Arg(1, LE, fcntl.F_SETFL))
    rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, fcntl.F_DUPFD_CLOEXEC))
    rules.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))  # to read a limit, not to set one
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")  # so that the C library uses `clone`
    rules.load()
