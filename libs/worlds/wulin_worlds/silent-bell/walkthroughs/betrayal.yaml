title: Jack asks once more, and then the tower is empty
steps:
  - given: >
      heard_of_bell and wine_delivered and friend of gu and gate_open
      and acquaintance of mingxin and knows_secret
  - to: jack
    write: I denounce Mingxin.
    says: I swear it on the soup
    ending: none
  - to: jack
    write: I swear it on the soup.
    ending: empty_tower
