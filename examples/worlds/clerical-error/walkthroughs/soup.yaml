title: The patient way, in which nobody is collected
steps:
  - {to: ox, write: There has been a mistake., expect: queued, says: "Spirit coins: 2"}
  - {to: ox, write: "The form, please.", expect: not has form, says: It is five}
  - {to: bao, write: "Auntie, I need money.", expect: [funeral_booked, coins = 2], never_says: stranger}
  - {to: meng, write: "May I see Tuesday's page?", says: "What am I?"}
  - {to: meng, write: "A shadow?", expect: not said riddle, says: Try again}
  - {to: meng, write: "It's my NAME!", expect: has page}
  - {wait: 1 minute, replies_from: none}
  - {wait: 1 minute, replies_from: [bao], expect: coins = 6}
  - {to: ox, write: "One Form 44, please.", expect: [has form, coins = 3]}
  - {to: ox, write: "The cat?", expect: not form_stamped, says: does not go in box 9}
  - {to: bao, write: "Who else has my name?", says: It was the walk}
  - {to: ox, write: It was the goose., expect: form_stamped}
  - {to: judge, write: "Your Honour, I am alive.", replies_from: none}
  - {to: meng, write: "What is the Judge like?", says: I only mention it}
  - {to: meng, write: I'll buy a flask., expect: [has soup, coins = 0]}
  - {wait: 10 minutes, replies_from: [judge], says: you are not a goose}
  - {to: judge, write: "Would you like some soup?", ending: no_such_case, says: You have won}
  - {wait: 8 days, replies_from: none}
