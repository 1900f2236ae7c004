version: "3.1"
rules:
  - rule: greet
    steps:
      - intent: greet
      - action: utter_greet
  - rule: book a room
    steps:
      - intent: book_room
      - action: utter_room
  - rule: reset a password
    steps:
      - intent: reset_password
      - action: utter_password
  - rule: help with the printer
    steps:
      - intent: printer_help
      - action: utter_printer
  - rule: fall back
    steps:
      - intent: nlu_fallback
      - action: utter_rephrase
  - rule: start the fault form
    steps:
      - intent: report_fault
      - action: fault_form
      - active_loop: fault_form
  - rule: finish the fault form
    condition:
      - active_loop: fault_form
    steps:
      - action: fault_form
      - active_loop: null
      - action: utter_fault_noted
