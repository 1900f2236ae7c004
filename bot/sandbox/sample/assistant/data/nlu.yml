version: "3.1"
nlu:
  - intent: greet
    examples: |
      - hello
      - hi
      - hello there
      - good morning
      - hey
      - hi everyone
      - good afternoon
      - hey there
      - morning all
      - hello again
      - hi there
      - good evening
  # owner: facilities
  - intent: book_room
    examples: |
      - book a room
      - I need a meeting room
      - reserve a room for Friday
      - book [Oak](room) today
      - is [Elm](room) free tomorrow
      - reserve [Oak](room) for an hour
      - can I book [Birch](room)
      - find me a room for six people
      - book a meeting room for Monday
      - I want to reserve [Elm](room)
      - which room can I book
      - a room for our meeting please
  - intent: reset_password
    examples: |
      - I forgot my password
      - reset my password
      - my password expired
      - how do I change my password
      - I need a new password
      - password reset please
      - my password does not work
      - help me reset the password
      - I lost my password
      - the password is wrong
      - change my password
      - where do I reset a password
  - intent: printer_help
    examples: |
      - the printer is jammed
      - the printer does not print
      - how do I add the printer
      - printer is offline
      - I cannot print
      - my print job is stuck
      - the printer shows an error
      - help with the printer
      - printing does not work
      - which printer can I use
      - the printer prints blank pages
      - I want to print in colour
  - intent: report_fault
    examples: |
      - report a fault
      - I want to report a fault
      - something is broken
      - I need to report damage
      - file a repair request
      - please send someone to repair this
      - log a fault
      - there is a fault to report
      - can I report something broken
      - open a repair ticket
      - a repair is needed
      - report a defect
