"""What passes between a fork server and its client."""

import struct
from typing import TypedDict

# The server reads one number and answers with one. So no bot's name, command or folder is ever in its memory.
NUMBER = struct.Struct("i")
FORK = 0  # comes with four descriptors, and is answered with a process id, or with minus an error's number
LOAD_SCRIPT = -1  # comes with a descriptor to read it from, and is answered with the script's number
BRANCH = -2  # comes with a socket, which a fork of the server then serves, and is answered as FORK is
STILL_RUNNING = 1_000  # any other request is a process id, and is answered with this or with its exit status

# These variables name the process's own folder.
FOLDER_VARIABLES = ("HOME", "TMPDIR")


class Order(TypedDict):
    """What a new child is to run. The child reads the order itself, after the fork."""

    command: list[str]
    script: int | None  # the number of a loaded script, whose arguments the command then is
    folder: str
    environment: dict[str, str]
    memory_mb: int
    largest_file_mb: int
    confined: bool
    required: bool
    may_fork: bool
    own_user: bool
    readable: list[str]
    listable: list[str]
    writable: list[str]
