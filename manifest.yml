# Paste this at https://api.slack.com/apps > Create New App > From a manifest.
display_information:
  name: autolf
  description: Logs what people ask, suggests labels for review, and retrains the assistant every week.
  background_color: "#1f4e5f"
features:
  bot_user:
    display_name: autolf
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /autolf
      description: Review suggested labels and look after the assistant
      usage_hint: review | search | intents | intent | audit | history | rules | why | answers | faq | questions | bugs | watch | unwatch | report | status | retrain | rollback | help
      should_escape: true
  shortcuts:
    - name: Label this message
      type: message
      callback_id: label_message
      description: Give this message an intent
    - name: Draft a bug report
      type: message
      callback_id: draft_report
      description: Turn this thread into a draft report
    - name: Use as an answer
      type: message
      callback_id: adopt_answer
      description: Make this reply an intent's answer
oauth_config:
  scopes:
    bot:
      - commands # /autolf and the shortcuts
      - chat:write # summaries and answers
      - app_mentions:read # questions that mention the bot
      - im:history # questions sent to it directly
      - channels:history # public channels that it was invited to
      - files:read # an FAQ sheet that a maintainer uploads; all else works without it
      - files:write # the chart in the weekly summary
      - users:read # members' names, to mask them; all else works without it
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.im
      - message.channels
      - app_home_opened
  org_deploy_enabled: false
  token_rotation_enabled: false
