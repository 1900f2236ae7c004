# Model-written. Each frame is filled with several things or acts, so that the feedback model
# learns the asking and not the subject.
thing: [a status page, bulk editing, a Python client, custom fields, an archive view, rate limit headers,
  a weekly digest, IPv6 support, autocomplete, a retry button, per-team permissions, better logging,
  an RSS feed, a Slack integration, version history, a verbose flag, saved filters, a map view,
  thumbnails, usage statistics, a plugin API, colour labels, read receipts, a staging environment]
act: [clone a project, tag several tickets at once, see who changed a record, pause a job, reorder the tabs,
  attach a video, skip the cache, set a default branch, hide old results, rename a workspace,
  compare two runs, copy a link to a comment, limit the memory, book for a colleague,
  refund part of an order, preview the email, override the base URL, snooze an alert]
request:
  - "{thing} would be nice"
  - "{thing} would be really useful for us"
  - "It would be great to have {thing}."
  - "would be nice to be able to {act}"
  - "It'd be helpful if we could {act}"
  - "I wish there was a way to {act}"
  - "I wish I could {act}."
  - "I wish it had {thing}"
  - "wish the app let me {act}"
  - "I'd love {thing}"
  - "I would love to be able to {act}."
  - "We would like to see {thing} in a future release"
  - "I'd like an option to {act}"
  - "Please add {thing}."
  - "please let us {act}"
  - "Please make it possible to {act}"
  - "Please support {thing}"
  - "Can you add {thing}?"
  - "Could you add a way to {act}?"
  - "Can we get {thing}?"
  - "Could we have {thing} please"
  - "Would you consider adding {thing}?"
  - "Would it be possible to add {thing}?"
  - "Any plans for {thing}?"
  - "Any chance of {thing}?"
  - "Is {thing} on the roadmap?"
  - "Feature request: {thing}"
  - "feature request - let me {act}"
  - "Suggestion: add {thing}"
  - "Idea: a button to {act}"
  - "There should be a way to {act}."
  - "Users should be able to {act}"
  - "You guys should add {thing}"
  - "The app really needs {thing}."
  - "We really need an option to {act}"
  - "The one thing missing is {thing}."
other:
  - "How do I {act}?"
  - "Is there a way to {act}?"
  - "I want to {act}, can anyone help?"
  - "I am trying to {act}"
  - "I can't {act} since yesterday"
  - "You should be able to {act} from the menu."
  - "You can {act} in the settings"
  - "Where do I find {thing}?"
  - "Does anyone use {thing}?"
  - "I love {thing}"
  - "Thanks for adding {thing}!"
  - "We added {thing} last week."
  - "{thing} stopped working"
  - "Please remember to {act} before you leave."
