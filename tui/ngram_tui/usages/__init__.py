"""What each command takes. Its parser, its tab's form and the line that repeats a result follow.

The engine declares a job's options. A module here lists them for each command, and declares those
that only a command has. Nothing heavy is imported, since `--help` and the first frame wait for it.
"""
