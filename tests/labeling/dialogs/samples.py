"""A bug report that several tests read."""

from labeling.dialogs.messages import Message

TRACE = "```\nTypeError: cannot read 'rows' of undefined\n  at export.js:12. Thanks\n```"
REPORT = [
    Message("ana", "Hi all! I'm using version 2.4.1 on Ubuntu 22.04."),
    Message("ana", "The app crashes whenever I export a report. I get this error:", reply_to=(0,)),
    Message("ana", TRACE, reply_to=(1,)),
    Message("ben", "I can reproduce that, looks like a bug. Can you open an issue?", reply_to=(2,)),
    Message("ana", "@ben I expected a CSV file. Thanks!", reply_to=(3,)),
]
