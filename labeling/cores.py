"""How many threads this process should keep busy."""

import os


def usable_cores() -> int:
    """OMP_NUM_THREADS, which the numerical libraries heed too, or else the cores at hand."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
