title: A player who falls silent is nudged, warned and collected
steps:
  - {to: ox, write: "Is this a joke?", expect: queued}
  - {wait: 2 days, replies_from: [bao], says: other people's dead find the time}
  - {wait: 3 days, replies_from: [ox], says: courtesy reminder, ending: none}
  - {wait: 2 days, replies_from: [ox], ending: window_five, says: mostly stairs}
