version: "3.1"
intents:
  - greet
  - book_room
  - reset_password
  - printer_help
  - report_fault
  - restart
entities:
  - room
slots:
  fault_room:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: room
  fault:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        not_intent: greet
        conditions:
          - active_loop: fault_form
            requested_slot: fault
forms:
  fault_form:
    required_slots:
      - fault
      - fault_room
responses:
  utter_greet:
    - text: Hello, this is the office desk.
  utter_room:
    - text: Rooms are booked in the calendar.
  utter_password:
    - text: Use the reset link on the sign-in page.
  utter_printer:
    - text: Switch the printer off and on.
  utter_rephrase:
    - text: I did not understand that.
  utter_ask_fault:
    - text: Describe the fault.
  utter_ask_fault_room:
    - text: Which room is it in?
  utter_fault_noted:
    - text: The fault is noted.
