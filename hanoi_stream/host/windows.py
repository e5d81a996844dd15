"""The calls on files that Windows has and Python's library does not offer."""

import ctypes
import os
import struct
import sys
from ctypes import wintypes
from io import FileIO
from pathlib import Path

assert sys.platform == "win32"

import msvcrt  # noqa: E402

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateFileW.restype = wintypes.HANDLE
_advapi32 = ctypes.WinDLL("advapi32", use_last_error=True)

# Full access for the system, administrators and the owner, and none from the folder.
_PRIVATE = "D:P(A;;FA;;;SY)(A;;FA;;;BA)(A;;FA;;;OW)"


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (
        ("length", wintypes.DWORD),
        ("descriptor", wintypes.LPVOID),
        ("is_inherited", wintypes.BOOL),
    )


def open_shared(path: Path) -> int:
    """Open a file to read, so that others may delete or rename it, unlike `open`."""
    read, existing = 0x80000000, 3
    handle = _create_file(path, read, existing)
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)


def create_private(path: Path) -> None:
    """Make an empty file that other users cannot open. Windows ignores a mode."""
    descriptor, revision = wintypes.LPVOID(), 1
    parse = _advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW
    if not parse(_PRIVATE, revision, ctypes.byref(descriptor), None):
        raise ctypes.WinError(ctypes.get_last_error())
    security = _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor)
    write, new = 0x40000000, 1
    try:
        handle = _create_file(path, write, new, security)
    finally:
        _kernel32.LocalFree(descriptor)
    _kernel32.CloseHandle(wintypes.HANDLE(handle))


def try_lock(file: FileIO, byte: int, *, shared: bool) -> bool:
    fail_at_once, exclusive = 1, 2
    flags = fail_at_once if shared else fail_at_once | exclusive
    return bool(_kernel32.LockFileEx(_handle(file), flags, 0, 1, 0, _offset(byte)))


def unlock(file: FileIO, byte: int) -> None:
    _kernel32.UnlockFileEx(_handle(file), 0, 1, 0, _offset(byte))


def _create_file(
    path: Path,
    access: int,
    disposition: int,
    security: _SecurityAttributes | None = None,
) -> int:
    share_all, folders_too = 7, 0x02000000
    handle: int = _kernel32.CreateFileW(
        str(path),
        wintypes.DWORD(access),
        share_all,
        ctypes.byref(security) if security else None,
        disposition,
        folders_too,
        None,
    )
    if handle == wintypes.HANDLE(-1).value:
        raise ctypes.WinError(ctypes.get_last_error())
    return handle


def _handle(file: FileIO) -> wintypes.HANDLE:
    return wintypes.HANDLE(msvcrt.get_osfhandle(file.fileno()))


def _offset(byte: int) -> ctypes.Array[ctypes.c_char]:
    """Return the OVERLAPPED structure that names a byte."""
    return ctypes.create_string_buffer(struct.pack("PPQP", 0, 0, byte, 0))
