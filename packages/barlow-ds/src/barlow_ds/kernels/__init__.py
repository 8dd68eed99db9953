"""The compiled parts. They trust their arguments; the public functions check them first.

Numba's cache notices a change only in the file of the `entry` kernel itself. After editing another
file here, delete ``__pycache__``.
"""
