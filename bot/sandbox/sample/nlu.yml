# Model-written sample data.
version: "3.1"

nlu:
- intent: reset_password
  examples: |
    - I forgot my password
    - how do I reset my password
    - my account is locked
    - password expired and I can't log in
    - I need a new password for my work account
    - where can I change my password
    - it keeps saying my password is wrong

- intent: wifi_access
  examples: |
    - what is the wifi password
    - how do I connect to the office wifi
    - is there a guest network
    - the wireless keeps dropping
    - my phone won't join the wifi
    - which network should I use in the office
    - no internet at my desk

- intent: vpn_help
  examples: |
    - the vpn won't connect
    - how do I set up the vpn
    - I can't reach the intranet from home
    - vpn disconnects all the time
    - where do I download the vpn client
    - do I need the vpn to work remotely
    - what is the vpn server address

- intent: printer_help
  examples: |
    - the printer is jammed
    - how do I add the printer to my laptop
    - nothing comes out when I print
    - toner is low on the second floor
    - how do I scan a document
    - can I print in colour
    - the copier is out of paper

- intent: book_room
  examples: |
    - I need a meeting room
    - book a room for tomorrow at ten
    - is the boardroom free this afternoon
    - how do I reserve a conference room
    - any room for six people
    - reserve a room for our workshop
    - where can I take a call in private

- intent: request_equipment
  examples: |
    - I need a second monitor
    - can I get a new keyboard
    - how do I order a headset
    - do you have a spare charger
    - I'd like a standing desk
    - request a docking station
    - when can I get a new laptop

- intent: laptop_trouble
  examples: |
    - my laptop won't turn on
    - my computer is very slow
    - the screen is flickering
    - battery drains in an hour
    - I spilled coffee on my laptop
    - my laptop keeps crashing
    - the trackpad stopped working

- intent: install_software
  examples: |
    - how do I install new software
    - I need a licence for Photoshop
    - can I get admin rights to install an app
    - please install Python on my machine
    - my Office licence has expired
    - which apps are we allowed to use

- intent: submit_expense
  examples: |
    - how do I submit an expense
    - where do I upload receipts
    - when will I be reimbursed
    - can I claim a taxi ride
    - what is the limit for a client dinner
    - I lost a receipt
    - my expense claim was rejected

- intent: request_leave
  examples: |
    - how do I book a day off
    - how many holiday days do I have left
    - I want to take vacation in August
    - I'm sick today, who do I tell
    - can I carry over unused leave
    - how does parental leave work
    - cancel my time off request

- intent: badge_access
  examples: |
    - I lost my badge
    - my badge doesn't open the door
    - I left my access card at home
    - how do I get into the building at the weekend
    - I need access to the third floor
    - where do I get a replacement key card

- intent: register_visitor
  examples: |
    - I have a visitor coming tomorrow
    - how do I register a guest
    - a client is arriving at two, what do I do
    - does my guest need a pass
    - can I bring a friend to the office
    - tell reception about my interview candidate
