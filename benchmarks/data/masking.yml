# Model-written and model-labelled, with made-up values. «…» is private, and of the kind it is under.
person: |
  «oluwaseun» here, my badge stopped working at the side door
  could someone get «Bartholomew Quigley» onto the sales dashboard
  pls revoke vpn for «derek lindqvist», last day was friday
  I was told by Ms «Yamamoto» that the fee would be dropped
  sending this on behalf of «grace mbeki» who has no laptop
  my line manager is «tom hutchins» and he hasn't approved it
  «Rosalind» from payroll said to open a ticket
  can you move my 1:1 with «siddharth» to thursday
  the parcel was signed for by «J. Whitlock» who i dont know
  wrong name on ticket, should be «Aoife Gallagher»
  refund to «mohammed al-rashid» not to me
  new starter «Wen Xiaoling» needs a desk and a phone
  hey its «kayleigh» again still no email
  i want to add my son «ezekiel» to the policy
  ur colleague «brandon» hung up on me
  Best wishes, «Philippa Thorne-Baker»
  who approved «natalia»'s expenses
  dr «abernathy» wants the scan resent
  the account belongs to my late father «harold finch»
  «will turner» cant print
  screen flickers. regards «venkat raman»
  tell «Hannah» and «Luis» the room changed
  am «chukwudi eze» i need my statement
  mera naam «rakesh tiwari» hai order nahi aaya
  Hallo, hier spricht «Annegret Vollmer», mein Drucker geht nicht
  bitte «jens brinkmann» für das laufwerk freischalten
  buenas, le escribe «Ximena Arriaga» por un cobro doble
  el paquete es para «rodrigo peñalver»
  bom dia, aqui é «Wanderley Pacheco», preciso da fatura
  bonjour, «Maëlle Fournier» à l'appareil
  je n'arrive pas à joindre «thibault garnier»
  sono «Gianluca Ferraro» e non trovo l'ordine
  добрый день, меня зовут «Аркадий Белоусов»
  передайте это «Марине Ковалёвой»
  我叫«欧阳明»，订单一直没到
  请把发票开给«赵丽娟»
  «佐々木健一»と申しますが返品したいです
  저는 «박서준»인데 로그인이 안 돼요
  اسمي «خالد المنصوري» ولم يصل طلبي
  ผมชื่อ«ธนากร»ครับ
  merhaba ben «Elif Karaca», kargom gelmedi
  ik ben «Sanne de Wit» en mijn pas is kwijt
address: |
  courier left it at «14b wrenfield close» instead of mine
  we're at «2200 Larkspur Blvd Suite 410» now
  pls deliver to «flat 12 ashgrove house 9 mill lane» tomorrow
  my billing address should be «731 n kedzie ave»
  send the forms to «PO Box 4471»
  engineer visit for «88 Tennyson Rd», nobody came
  «h no 45 sector 21» gurgaon deliver possible?
  moving out of «5 rue des Acacias» on the first
  meine neue Anschrift lautet «Lindenallee 27a», 50968 Köln
  lieferung an «am mühlbach 3» bitte
  vivo en «Avenida de la Constitución 118»
  entrega na «rua das palmeiras 302 apto 41»
  consegna in «via Garibaldi 17»
  ik verhuis naar «Prinsengracht 411»
  привезите на «ул. Садовая, д. 14, кв. 7»
  请送到杭州市«文三路478号»
  住所は東京都港区«芝公園4丁目2-8»です
  주소는 서울 강남구 «테헤란로 152»입니다
  is there fibre at «1047 east 63rd street»
  change it to «3 The Maltings», Ely
email: |
  use «k.brandt+shop@post.example» from now on
  its «maria dot lopez at gmail dot com»
  write to «jwu(at)corp.example»
  メールは«taro.s@mail.example»です
  my login is «d_okoro@yahoo»
  «PETER.H@CORP.EXAMPLE» bounces
phone: |
  ring me after 5 on «07911 204 586»
  whatsapp «98450 31276»
  my cell's «312 555 8841»
  you can get me at «(02) 9374 4000»
  erreichbar unter «0171 4829305»
  rappelez-moi au «06.48.21.93.07»
  il mio numero è «347 829 1054»
  رقمي «٠٥٠٤٨٢٩١٣٧»
  電話 «０３－４８２９－１７３６»
  मेरा नंबर «९८४५०३१२७६» है
  change the number on file to «6472915830»
  «0044 7700 418293» is my new number
  โทร«0894172635»ค่ะ
  the sms goes to «+49 (0)160 9482173» which i no longer have
card: |
  tried «4539 1488 0343 6467» exp 04/28 twice
  amex «3714 496353 98431» declined
  卡号«6212261234567890128»被冻结
  karte «5425233430109903» gesperrt
  «4556.7375.8689.9855» got charged
  بطاقتي «٤٥٣٩ ١٤٨٨ ٠٣٤٣ ٦٤٦٧»
account: |
  refund to «NL91 ABNA 0417 1643 00» 2 days ago
  pay into «es9121000418450200051332» pls
  sort code «40-47-84» acc «70872490»
  routing «026009593» and checking «4830019275»
  mi cuenta bancaria es «0049 1500 05 1234567892»
  계좌번호 «110-482-917365» 입니다
  my savings acct is «5520-193847»
national_id: |
  ni number «JG 10 48 27 B»
  social is «512 48 9037»
  passport «C48X2719K» expires soon
  aadhar «4829 1736 5048» not linking
  mi dni es «48291736-K»
  身份证号«11010519491231002X»验证失败
  codice fiscale «RSSMRA85T10A562S»
  numéro de sécu «1 84 12 76 451 089 46»
  mój pesel to «84120748291»
  주민번호 «850412-1482937» 입니다
  my driving licence number is «MORGA657054SM9IJ»
  tax id «94-3827165» is rejected
birth_date: |
  d.o.b. «7/3/91»
  my birthday is «March 3rd, 1988» not the 8th
  born «12 sept 1969», am i eligible
  ich bin am «4. Juli 1979» geboren
  data de nascimento «21/05/1994»
  je suis née le «3 août 1990»
  我的生日是«1992年6月18日»
  the form wont take «30.11.1958» as my date of birth
ip: |
  my home ip «86.142.77.203» is blocked
  whitelist «203.0.113.54» for me
  login from «2a02:8109:b6c0:3e00::17» wasn't me
  我的IP是«114.86.23.190»连不上
secret: |
  wifi password is «bluegiraffe» but phone says no
  tried «Autumn2026!» and «Autumn2027!» neither works
  pw: «m0nkey_b1z»
  username jlee password «tulips99»
  login is kpatel / «Gr33nTea»
  mein passwort lautet «Sonnenblume7»
  minha senha é «flamengo2019»
  mon mot de passe c'est «Chocolat!42»
  パスワードは«sakura2024»です
  비밀번호는 «qwer1234!»입니다
  验证码«583920»收不到
  the text said «740 215» is the code
  my card pin is «5 8 2 0»
  i entered otp «90417» twice
  el código de verificación es «661204»
  export STRIPE_KEY=«rk9f27c1d84e6b05a3»
  curl -H 'X-Api-Key: «7be41c09d2f8a653»' gives 403
  sshpass -p «hunter77» ssh deploy@box fails
  PGPASSWORD=«wombat» psql -h db hangs
  Server=db;User Id=sa;Password=«Zx81!rain»; times out
  <password>«correcthorse»</password> in settings.xml is ignored
  amqp://svc:«p4ss/w0rd»@mq.internal:5672 refuses
  docker login -u ci -p «Vb7nq2Lx» fails
  licence key «7KQ2M-X9PLD-44RTB-W8NZC-H3VYA» is invalid
  my passphrase is «orange tiger canoe window»
  security answer is «Biscuit» but it fails
  the door code «4417» stopped working
  reset link https://app.example/r?token=«c81f3a9be2d7» expired
  Authorization: Basic «YWRtaW46aHVudGVyMg==»
  i set it to «Marm4lade» and now cant sign in
none: |
  is the paris office closed on monday
  does jenkins run the nightly build
  where's my order 112-4829173-6604218
  ticket INC0048291 is still open
  we upgraded from 14.2.1.7 to 15.0.0.3
  router at 192.168.0.1 won't load
  dns is 8.8.8.8 and it still fails
  can i pay 1500 dollars on 12/03/2027
  the meeting on 4 march 2027 got moved
  Is Victoria station step free
  how much is the Malm dresser
  my password keeps getting rejected
  my pin is not working at the atm
  passwort ist leider abgelaufen
  a senha é muito fraca
  the token has expired again
  i need 2 monitors and 1 docking station
  serial number 5CG4821XQ7
  imei 356938035643809 is blacklisted
  tracking 1Z999AA10123456784 shows delivered
  invoice 2027-004821 is overdue
  flight BA2490 to Florence is delayed
  error 0x80070005 on Windows11
  mark this as resolved please
  will the grant cover my bill
  i'm diabetic, can i take it
  this is ridiculous
  hi team, outlook is down
  thanks a lot
  book Lincoln room for 10 people at 3
  ask siri to set a timer
  numéro de commande 4829173650
  número de pedido 612345678
  快递单号是75482917365048
  我想修改密码
  住所を変更したいのですが
  my birthday is next week, any discount
  how do i change my date of birth
  what is the iban for your company
  port 5432 is closed on 10.0.4.17
  Kafka and Cassandra are both lagging
  do you stock Calvin Klein jeans
  the 3 lane pool is closed
  it costs 1 299 000 rupiah
  isbn 9780306406157
  promo code SPRING2027 doesnt apply
  my macbook pro 14 won't boot
  commit 4f2a9c1 broke main
  Wo ist die nächste Filiale in Hannover
  quiero hablar con un agente
  call me back in 15 minutes
  my name is misspelled on the card
  is Santa Monica in your delivery zone
  the Harry Potter box set arrived damaged
  2fa is required since 2025
  delivery to pin code 560034 possible?
