"""One module a job, each with a `run(workspace, **arguments)` that says what it did.

The scheduler, Slack and the command line all run a job through `runner`.
"""

LANES = {
    "live": ("parse",),
    "screens": ("why", "suggest", "preview"),
    "ingest": ("ingest",),
    "labeler": ("generate", "label"),
    "curation": ("discover", "audit"),
    "reports": ("reports", "draft"),
    "tracker": ("file",),
    "forget": ("forget",),
    "rollback": ("rollback",),
    "slow": ("retrain", "deploy", "summary", "expire"),
}
"""Jobs in one lane run one after another in one process, so a long one delays only its own lane."""

LANE_OF = {job: lane for lane, jobs in LANES.items() for job in jobs}
