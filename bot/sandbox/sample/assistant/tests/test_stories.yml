version: "3.1"
stories:
  - story: a greeting is answered
    steps:
      - user: hello there
        intent: greet
      - action: utter_greet
  - story: a forgotten password gets the link
    steps:
      - user: I forgot my password again
        intent: reset_password
      - action: utter_password
  - story: a badge is not understood yet
    steps:
      - user: my badge opens no door
        intent: greet
      - action: utter_printer
