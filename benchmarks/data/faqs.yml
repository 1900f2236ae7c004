# Model-written FAQs. `questions` are the sheet's, `same` ask the same in other words, and `near` lie
# beside the topic, with no entry that answers them. The last three FAQs had no part in any choice.
people:
- answer: Salaries are paid on the 25th of each month, or on the Friday before if that is a weekend.
  questions: When is payday? | When do we get paid? | What day does my salary arrive?
  same: when do I get my salary | what date is payday this month | which day are we paid | when will my wages come in | hi, when's pay day
  near: how do I ask for a higher salary | can I get an advance on my pay | my salary was too low this month | do we get paid for overtime
- answer: Download payslips in the HR portal under Pay, then Documents.
  questions: Where can I find my payslip? | How do I download my payslips? | I need a copy of last month's payslip
  same: where are the payslips | how can I see my pay stub | need my payslip for March | can you send me my payslip | where do i get old payslips
  near: there is a mistake on my payslip | what does the code on my payslip mean | where can I find my contract
- answer: Change your bank account in the HR portal under Pay, then Bank details, by the 15th.
  questions: How do I change my bank details? | I have a new bank account | Update the account my salary goes to
  same: how can I update my bank account | I switched banks and need to change my details | where do I enter my new IBAN | change bank info
  near: which bank does the company use | how do I change my surname | can my salary be split over two accounts
- answer: You get 28 days of holiday a year, plus public holidays. The portal shows what is left.
  questions: How many days of holiday do I get? | What is my annual leave allowance? | How much vacation do I have left?
  same: how many vacation days do we get per year | what's my holiday balance | how much annual leave have I got | number of holiday days left
  near: can I sell my holiday days | my manager refused my holiday | when is the holiday party | how many days of training do I get
- answer: Tell your manager before 10:00 and log it in the portal. From the fourth day you need a doctor's note.
  questions: I'm ill, what should I do? | How do I report sick? | Do I need a sick note?
  same: how do I call in sick | I am sick today what do I do | when is a doctor's note needed | who do I tell that I'm ill
  near: my dog is sick | is there a company doctor | how much is sick pay
- answer: The company pays 6% into your pension if you pay 4%. Join in the portal under Benefits.
  questions: How does the pension work? | How much does the company pay into my pension? | How do I join the pension scheme?
  same: what is the employer pension contribution | I want to sign up for the pension | tell me about the pension plan | do we have a pension scheme
  near: how do I leave the pension scheme | can I transfer my old pension | how do I join the football team
- answer: You may work from home up to three days a week. Agree the days with your team.
  questions: Can I work from home? | What is the remote work policy? | How many days must I be in the office?
  same: am I allowed to work remotely | how many days a week can I work from home | what's the policy on home working | do I have to come to the office every day
  near: can I work from Spain for a month | who pays for my internet at home | can I work part time
- answer: Refer somebody through the Jobs page. You get 1,000 euros after their probation.
  questions: How do I refer a friend for a job? | Is there a referral bonus? | I know someone who would fit an open role
  same: how much is the referral bonus | I'd like to recommend a friend for a position | where do I refer a candidate | how do referrals work
  near: is there a Christmas bonus | how do I apply for an open role myself | I need a reference for my landlord
- answer: We refund up to 40 euros a month for a gym membership. Send the invoice through Expenses.
  questions: Does the company pay for the gym? | Is there a fitness benefit? | How do I claim my gym membership?
  same: can I get my gym membership refunded | do we get a gym allowance | how much do you pay towards fitness | claim gym costs
  near: where is the nearest gym | does the company pay for glasses | I lost my keys at the gym
- answer: The notice period is one month in your first year and three months after that.
  questions: What is my notice period? | How much notice do I have to give? | How long before leaving must I resign?
  same: how long is the notice period | how many months notice if I quit | notice period? | how much notice must I give to resign
  near: what is my probation period | where is the notice board | can I withdraw my resignation
library:
- answer: The library is open from 8:00 to 22:00 on weekdays, and from 10:00 to 18:00 at weekends.
  questions: When is the library open?
  same: what are the opening hours | what time does the library close | is the library open on Sunday | library hours | when does the library open
  near: where is the library | when was the library built | is the library cafe any good | is the library hiring
- answer: Renew your loans under My account on the website, up to three times.
  questions: How do I renew a book?
  same: can I extend my loan | how can I renew my books | I want to keep a book longer | renew book online
  near: how do I donate a book | I spilled tea on a book | how do I cite a book
- answer: Late items cost 20 cents a day. Pay at the desk or under My account.
  questions: What is the fine for a late book?
  same: how much are late fees | what do I pay if a book is overdue | how much is the fine for returning late | where do I pay my fine
  near: can I appeal against a fine | what is the charge for a lost book | my course book is arriving late
- answer: Bring photo ID and proof of address to the front desk, and you get your card at once.
  questions: How do I get a library card?
  same: I want a library card | how can I join the library | what do I need to get a card | apply for library card
  near: someone stole my library card | how do I cancel my library card | can I pay by card
- answer: Printing costs 5 cents a page, or 20 cents in colour. The printers are on the ground floor.
  questions: How much does printing cost?
  same: what's the price per page to print | how much is it to print in colour | printing prices | is printing free
  near: the printer ate my paper | do you have a 3D printer | how much does a locker cost
- answer: Reserve a study room on the website, for up to two hours a day.
  questions: Can I reserve a study room?
  same: how do I book a study room | I need a room for group study | reserve study room | are study rooms bookable
  near: the study room smells bad | I left my scarf in the study room | people are shouting in the study room | I do not want my study room any more
- answer: Put them in the slot by the main entrance, which is open day and night.
  questions: Where do I return books?
  same: where can I drop off my books | how do I give a book back | can I return books after closing | where is the book return
  near: where do I buy books | where are the history books | I returned a book but it still shows on my account
- answer: You can borrow up to 15 items at a time, for four weeks.
  questions: How many books can I borrow?
  same: what is the borrowing limit | how many items can I take out at once | max number of books I can borrow | how long can I borrow a book for
  near: how many books does the library own | can I borrow an umbrella | can my friend borrow on my behalf
- answer: Drinks with a lid are fine. Please eat only in the lobby.
  questions: Can I eat or drink in the library?
  same: is food allowed | can I bring coffee into the library | am I allowed to eat inside | are drinks allowed in the library
  near: can I smoke in the library | can I bring my dog to the library | can I sleep in the library
- answer: Install the Libby app and sign in with your card number to borrow e-books.
  questions: Do you have e-books?
  same: how do I borrow ebooks | can I read e-books from the library | are there digital books | how to get an e-book
  near: do you have board games | my e-book has pages missing | which e-reader should I buy
platform:
- answer: Ask for the repository in the access portal. Its owners approve within a day.
  questions: How do I get access to a repository? | I can't see the repo on GitHub | Please add me to the backend repo | Who grants repo permissions? | I need write access to a repo
  same: can someone give me access to the frontend repo | how to request GitHub access | I get a 404 on our repository | need permission to push to the repo
  near: how do I rename a repository | the repo takes ages to clone | how do I archive a repo | remove my colleague from the backend repo
- answer: Merge to main and the pipeline deploys to staging. Press Promote in the pipeline to reach production.
  questions: How do I deploy to production? | How do I release my service? | What are the steps to ship a change? | How does my code get to staging? | Deploy my app
  same: how can I deploy my service | how do we push a change to prod | what's the release process | how to deploy to staging
  near: who deployed to production last night | is there a deploy freeze in December | how much does production cost us
- answer: Run `deployctl rollback SERVICE`. It returns to the previous version in about a minute.
  questions: How do I roll back a release? | My deploy broke production and I need to revert | Go back to the previous version | Undo a deployment | Rollback steps
  same: how to rollback my service | I need to revert the last deploy | can I go back to the old version | how do I undo a bad release
  near: how do I undo a git commit | why was my release rolled back | which version of Python do we use
- answer: Logs are in Grafana under Explore. Choose your service and the environment.
  questions: Where are the logs? | How do I see my service's logs? | I need production logs | Where can I search error logs? | How to view logs for staging
  same: where can I find the logs of my app | how do I look at prod logs | show me the error logs | where do logs go
  near: how long are logs kept | there are passwords in the logs | which logging library should I use | I cannot log in
- answer: Put secrets in Vault under your team's path. They reach the service as environment variables.
  questions: Where do I store secrets? | How do I add an API key to my service? | How do I use Vault? | My app needs a password as an environment variable | Add a secret
  same: where should I keep an API token | how to add a new secret for my app | how do I put a secret in vault | how does my service get its secrets
  near: I leaked a secret on GitHub | Vault is down | how often must keys be rotated
- answer: Open the failed job and press Re-run. If it fails twice, it is not flaky, so read its log.
  questions: My CI build failed | How do I rerun the pipeline? | The tests are flaky in CI | The build is red | Retry a failed job
  same: how can I restart a failed build | CI is failing on my branch | pipeline failed what now | how to retry the CI job
  near: how do I add a linter to CI | can we get GPU runners for the build | how do I write tests
- answer: Fill in the New database form. You get a PostgreSQL instance within an hour.
  questions: How do I get a database? | I need a Postgres instance | Create a new database for my service | Can I have a database for testing? | Request a DB
  same: how to request a new postgres database | my new service needs a database | can you set up a DB for us | where do I order a database
  near: my database is slow | how do I restore a database backup | please do not create a database | drop my test database
- answer: The on-call rota is in PagerDuty. Type /oncall in Slack to see who has it now.
  questions: Who is on call? | Where is the on-call schedule? | How do I reach the on-call engineer? | Who is on duty tonight? | On-call rota
  same: who's on call this week | where can I see the oncall rota | how do I contact whoever is on call | who has the pager today
  near: is on-call paid | I hate being on call | how do I swap my on-call shift
- answer: Raise `memory` in your service's values.yaml. Above 8 GB, ask the platform team.
  questions: My pod runs out of memory | How do I raise the memory limit? | Container was OOM killed | I need more RAM for my service | Increase resources for my app
  same: my service keeps getting OOMKilled | how to give my pod more memory | bump the memory limit | app needs more RAM
  near: I need more RAM in my laptop | how do I find a memory leak | how do I raise the rate limit
- answer: Add the name to dns/records.yaml and open a pull request. The certificate follows by itself.
  questions: How do I get a subdomain? | Add a DNS record | I need a hostname for my service | How do I point a domain at my app? | Create a CNAME
  same: how can I add a new DNS entry | I want a subdomain for our app | need a CNAME record | how do I set up a hostname
  near: DNS is not resolving on my laptop | how do I buy a new domain | what is DNS
shop:
- answer: Follow the tracking link in your confirmation e-mail, or look under My orders.
  questions: Where is my order? | How do I track my parcel?
  same: track my order | where's my package | can I see the status of my order | has my order shipped yet | where is my parcel right now
  near: my parcel arrived crushed | can I add something to my order | the courier was rude | where is my invoice
- answer: Send it back within 30 days with the label in the box. Returns are free.
  questions: How do I return an item? | What is your return policy?
  same: I want to send something back | can I return these shoes | how long do I have to return something | are returns free | how do returns work
  near: what is your privacy policy | how do I review an item | what happens to returned items
- answer: We take Visa, Mastercard, PayPal and bank transfer.
  questions: How can I pay? | Which payment methods do you accept?
  same: do you take PayPal | can I pay by credit card | what payment options are there | ways to pay
  near: I was charged twice | my payment was declined | how much do you pay your staff
- answer: Delivery costs 4.90 euros, and is free for orders over 50 euros.
  questions: How much is shipping? | Is delivery free?
  same: what does delivery cost | do you offer free shipping | shipping fee? | how much do I pay for postage
  near: is delivery carbon neutral | how much is gift wrapping | which company does your shipping
- answer: Orders arrive in two to four working days.
  questions: How long does delivery take? | When will my order arrive?
  same: what's the delivery time | how many days does shipping take | how fast do you deliver | how soon will I get it if I order today
  near: how long does the warranty last | can I choose a delivery slot | how long does the sale go on
- answer: Press Cancel under My orders. That works until the order is packed.
  questions: How do I cancel my order? | I ordered by mistake
  same: cancel my order please | can I still cancel an order | I want to cancel what I just bought | I placed an order by accident
  near: why did you cancel my order | please do not cancel my order | how do I cancel the newsletter
- answer: Each product page has a size chart. Between two sizes, take the larger.
  questions: Which size should I take? | Do you have a size guide?
  same: where is the size chart | how do I know my size | what size do I need | I'm between two sizes
  near: you sent the wrong size | when is my size back in stock | do you have a washing guide
- answer: Enter the code in the basket, in the field Voucher, before you pay.
  questions: How do I use a discount code? | Where do I enter my voucher?
  same: where does the promo code go | how can I redeem a coupon | how to apply a voucher | I have a discount code where do I type it
  near: can you give me a discount code | my voucher has expired | is there a student discount
- answer: We ship to all countries of the EU, and to Switzerland and Norway.
  questions: Do you ship abroad? | Which countries do you deliver to?
  same: do you deliver internationally | can you ship to Norway | do you ship to other countries | is international shipping available
  near: which countries are your clothes made in | do you have shops abroad | who pays customs duty
- answer: Press Forgot password on the sign-in page, and follow the link that we send.
  questions: I forgot my password | How do I reset my password?
  same: can't remember my password | need a new password | password reset | I lost my password and can't sign in
  near: my account was hacked | how do you store my password | how do I delete my account
clinic:
- answer: Book online or ring reception from 8:00. Most patients are seen within three days.
  questions: How do I make an appointment? | I want to see a doctor | Can I book online?
  same: how can I book an appointment | I need an appointment with the doctor | can I get a slot this week | make a booking to see a GP
  near: cancel my appointment | I missed my appointment | how do I make a complaint | the doctor was rude to me
- answer: Order repeat prescriptions in the app. They are ready at your pharmacy in two working days.
  questions: How do I order a repeat prescription? | I am running out of my tablets
  same: I need a refill of my prescription | how to reorder my medication | repeat prescription please | can I renew my prescription online
  near: my tablets make me dizzy | I lost my prescription | how much does a prescription cost
- answer: Results appear in the app after five working days. We ring you if anything needs attention.
  questions: When do I get my test results? | Where can I see my blood test results?
  same: are my results back yet | how long do blood results take | where do I find my lab results | how do I get the results of my test
  near: do I have to fast before a blood test | I do not understand my results | where can I see my vaccination record
- answer: Fill in the form on our website and bring proof of address to your first visit.
  questions: How do I register as a new patient? | I have just moved here and need a GP
  same: can I sign up as a patient | how to join the practice | are you taking new patients | new patient registration
  near: how do I register a death | I am moving away and want to leave the practice | how many patients do you have
- answer: There are twelve free spaces behind the building, two of them for disabled drivers.
  questions: Where can I park my car?
  same: is there parking | where do I park | do you have a car park | can I park at the surgery
  near: where can I park my pram | my car was scratched in your car park | where can I charge my car
- answer: Flu jabs run from October, on Saturday mornings. No booking is needed.
  questions: When can I get the flu jab? | Do you give flu vaccinations?
  same: can I have a flu shot | when do flu vaccines start | I'd like the flu jab | do you do flu jabs
  near: I think I have the flu | my arm hurts after the flu jab | do you give travel vaccinations
- answer: Ring 111 when we are closed. In an emergency, ring 999.
  questions: Who do I call when you are closed? | I need a doctor at night
  same: what do I do out of hours | who can I ring at the weekend when you're shut | is there a doctor available at night | number to call after closing time
  near: why were you closed yesterday | I cannot sleep at night | who do I call about a job
- answer: Ask for a sick note in the app, once you have been ill for more than seven days.
  questions: How do I get a sick note? | My employer wants a doctor's note
  same: I need a sick note for work | can the doctor write me a note for my employer | how to request a sick note | sick note please
  near: my sick note has the wrong date | how do I get a referral letter | my employer refuses to pay me
building:
- answer: Rent is due on the first of the month, by standing order to the account in your lease.
  questions: When is the rent due? | How do I pay my rent? | Which account does the rent go to? | Can I pay rent by standing order?
  same: what day do I have to pay rent | where do I send the rent | how should rent be paid | rent payment date
  near: why has my rent gone up | I cannot afford the rent this month | how do I pay my electricity bill | I paid the rent twice
- answer: Report it in the tenant portal under Repairs. Urgent ones are seen to within a day.
  questions: How do I report a repair? | My tap is leaking | The heating is broken | Something in my flat needs fixing
  same: my boiler is not working | who do I tell about a broken window | I need a repair in my flat | the sink is leaking
  near: how do I report a neighbour | the heating bill is too high | may I paint my flat
- answer: Bins are in the yard. Rubbish is collected on Tuesdays, and recycling every other Friday.
  questions: When are the bins collected? | Where do I put my rubbish? | Which day is recycling? | Where are the bins?
  same: what day is bin day | where does the trash go | when is recycling picked up | when is rubbish collection
  near: there are rats by the bins | how do I get rid of a sofa | somebody stole our bin
- answer: Cats and small dogs are welcome, if you tell us in writing first.
  questions: Are pets allowed? | Can I keep a cat? | May I get a dog? | What is the pet policy?
  same: can I have a pet in my flat | do you allow dogs | is it ok to get a kitten | rules on pets
  near: my neighbour's dog barks all night | my cat is missing | what is the smoking policy
- answer: The laundry room in the basement is open from 7:00 to 22:00. A wash costs two euros.
  questions: Where is the laundry room? | When can I use the washing machines? | How much is a wash? | Is there a laundry?
  same: where can I wash my clothes | laundry room opening times | what does the washing machine cost | do we have a laundry in the building
  near: the laundry room is flooded | who cleans the laundry room | someone took my clothes from the dryer | where is the boiler room
- answer: You get your deposit back within 30 days of handing in the keys.
  questions: When do I get my deposit back? | How is the deposit returned? | I moved out and want my deposit | How long does the deposit refund take?
  same: when will my deposit be refunded | how soon is the deposit paid back | waiting for my deposit after moving out | deposit return time
  near: how much is the deposit | does my deposit earn interest | when do I get my passport back
- answer: The caretaker has a spare key on weekdays. At other times, ring the locksmith on the hall's notice board.
  questions: I am locked out | I lost my keys | Who has a spare key? | I can't get into my flat
  same: locked myself out of the apartment | I've lost my door key | where can I get a spare key | forgot my keys inside
  near: I found some keys in the hall | I lost my wallet | can I fit a smart lock
- answer: Write to us three months before you want to leave.
  questions: How do I end my lease? | I want to move out | How much notice must I give? | How do I cancel my tenancy?
  same: how can I terminate my lease | what's the notice period for moving out | I'd like to give notice | I want to end my tenancy
  near: how do I extend my lease | I do not want to move out | can my partner move in
conference:
- answer: A ticket costs 300 euros, or 90 for students.
  questions: How much is a ticket?
  same: what do tickets cost | ticket price | how much does it cost to attend | what's the price of a student ticket
  near: I lost my ticket | how much is a taxi | can I give my ticket to a colleague | how many tickets are left
- answer: The conference is at the Harbour Hall, five minutes' walk from the central station.
  questions: Where is the venue?
  same: where is the conference held | what is the venue's address | how do I find the venue | conference location
  near: is the venue wheelchair accessible | where is the cloakroom | the venue is too hot
- answer: Submit a title and an abstract on the website by 1 March.
  questions: How do I submit a talk?
  same: I want to propose a talk | where do I send my talk proposal | how can I apply to speak | when is the deadline for submitting talks
  near: how do I withdraw my talk | why was my talk rejected | how do I submit an invoice
- answer: All talks are recorded, and go online two weeks later.
  questions: Will the talks be recorded?
  same: are there recordings of the talks | can I watch the talks later | will there be videos of the sessions | are talks recorded
  near: please do not record my talk | will the talks be translated | how long are the talks
- answer: Lunch is included on both days, with vegetarian and vegan dishes.
  questions: Is lunch included?
  same: do we get lunch | is food provided | does the ticket include lunch | is there a vegan lunch
  near: is the hotel included | lunch made me ill | who is the caterer
- answer: Join the network Harbour-Guest. The password is on your badge.
  questions: What is the wifi password?
  same: how do I get on the wifi | is there wifi | wifi password please | which wireless network do I use
  near: the wifi is very slow | I forgot my website password | who sponsors the wifi
- answer: Tickets are refunded in full until 1 May. Write to the ticket desk.
  questions: Can I get a refund?
  same: I want my money back | are tickets refundable | how do I get my ticket refunded | what is the refund policy
  near: can I get a receipt | can I get a discount | do you refund speakers' flights
- answer: Collect your badge at the entrance from 8:00, with your ticket's QR code.
  questions: Where do I pick up my badge?
  same: where can I collect my badge | how do I get my badge | when is badge pickup | where is badge collection
  near: my name is misspelt on my badge | where do I pick up my luggage | can I recycle my badge
