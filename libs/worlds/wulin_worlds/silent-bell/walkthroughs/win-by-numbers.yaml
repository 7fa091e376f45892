# "0" matches nothing, so its answer lists the choices.
title: The bell rings, by numbered choices alone
steps:
  - {to: jack, write: "0", expect: heard_of_bell}
  - {to: jack, write: "3", expect: acquaintance of jack}
  - {to: jack, write: "1", expect: has ginger_wine}
  - {to: gu, write: "0", says: Reply with a number}
  - {to: gu, write: "1", expect: wine_delivered}
  - {to: gu, write: "1", expect: friend of gu}
  - {to: gu, write: "1", expect: has red_tassel}
  - {to: yan, write: "0", says: Reply with a number}
  - {to: yan, write: "1", expect: tassel_returned}
  - {to: yan, write: "1", expect: beat_yan}
  - {to: yan, write: "1", expect: has tower_key}
  - {to: yan, write: "1", expect: gate_open}
  - {to: mingxin, write: "0", says: Reply with a number}
  - {to: mingxin, write: "1", expect: acquaintance of mingxin}
  - {to: mingxin, write: "1", expect: knows_secret}
  - {to: jack, write: "0", says: Reply with a number}
  - {to: jack, write: "1", expect: jack_knows}
  - {to: jack, write: "1", expect: has bronze_mirror}
  - {to: mingxin, write: "0", says: Reply with a number}
  - {to: mingxin, write: "1", expect: bell_mended}
  - {to: gu, write: "0", says: Reply with a number}
  - {to: gu, write: "1", expect: has clapper}
  - {to: mingxin, write: "0", says: Reply with a number}
  - {to: mingxin, write: "1", ending: bell_rings}
