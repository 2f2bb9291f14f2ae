"""The workbench: six steps from making a game to taking the results away.

`views` runs in the server and only reads the address. All parsing and computing happens in a child process.
"""
