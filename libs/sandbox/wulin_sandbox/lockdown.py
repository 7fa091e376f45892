"""Takes from a worker what it does not need, in case a fighter ever breaks out of QuickJS."""

import ctypes
import os
import platform
import resource
import struct
import sys

# Enough to compute, and to talk on descriptors that are already open. The rest fail with EPERM.
# The columns are x86-64 and arm64.
ALLOWED_SYSCALLS = {
    "read": (0, 63),
    "write": (1, 64),
    "close": (3, 57),
    "mmap": (9, 222),
    "mprotect": (10, 226),
    "munmap": (11, 215),
    "brk": (12, 214),
    "rt_sigaction": (13, 134),
    "rt_sigprocmask": (14, 135),
    "rt_sigreturn": (15, 139),
    "mremap": (25, 216),
    "madvise": (28, 233),
    "setitimer": (38, 103),
    "exit": (60, 93),
    "futex": (202, 98),
    "restart_syscall": (219, 128),
    "clock_gettime": (228, 113),
    "exit_group": (231, 94),
}
# For each machine, its column above and its AUDIT_ARCH value.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_NUMBER_OFFSET, _ARCH_OFFSET = 0, 4
_ALLOW, _EPERM, _KILL = 0x7FFF0000, 0x00050001, 0x80000000
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 22, 38
_SECCOMP_MODE_FILTER = 2


def lock_down() -> None:
    """For good. On Linux nothing can be imported afterwards, since no file can be opened."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        program = seccomp_program(platform.machine())
        instructions = ctypes.create_string_buffer(program)
        header = ctypes.create_string_buffer(
            struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
        )
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(header))
    else:
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))


def seccomp_program(machine: str) -> bytes:
    """Classic BPF: each instruction is a code, two jump distances and an operand."""
    if machine not in MACHINES:
        raise OSError(f"there is no seccomp filter for {machine}")
    column, arch = MACHINES[machine]
    numbers = [row[column] for row in ALLOWED_SYSCALLS.values()]
    program = [
        (_LOAD, 0, 0, _ARCH_OFFSET),
        (_JUMP_IF_EQUAL, 1, 0, arch),
        (_RETURN, 0, 0, _KILL),
        (_LOAD, 0, 0, _NUMBER_OFFSET),
        *((_JUMP_IF_EQUAL, len(numbers) - i, 0, number) for i, number in enumerate(numbers)),
        (_RETURN, 0, 0, _EPERM),
        (_RETURN, 0, 0, _ALLOW),
    ]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def _prctl(option: int, first: int, second: int = 0) -> None:
    arguments = map(ctypes.c_ulong, (first, second, 0, 0))
    if ctypes.CDLL(None, use_errno=True).prctl(option, *arguments):
        raise OSError(f"the kernel refused the seccomp filter: {os.strerror(ctypes.get_errno())}")
