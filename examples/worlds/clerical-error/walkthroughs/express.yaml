title: The quick way, which leaves no coins for the soup
steps:
  - {to: ox, write: I am not dead., expect: queued}
  - {to: bao, write: Please burn some coins., wait: 2 minutes, expect: coins = 6}
  - {to: meng, write: About Tuesday., expect: riddle_asked}
  - {to: meng, write: 名字, expect: has page}
  - {to: ox, write: I want the form., expect: has form}
  - {to: ox, write: A goose., expect: form_stamped}
  - {to: ox, write: "1", expect: [has stamp, coins = 0]}
  - {to: meng, write: "A flask of soup?", expect: not has soup, says: I can't give credit}
  - {to: judge, write: I appeal., replies_from: [judge]}
  - {to: judge, write: Correct the Ledger., ending: the_right_party}
