title: The bell rings, in English
steps:
  - to: jack
    write: Good evening! What is the news in town?
    expect: heard_of_bell
    says: [Welcome to the Leaky Gourd, Scripted mode]
  - to: jack
    write: The soup was delicious.
    expect: acquaintance of jack
  - to: jack
    write: Could you spare a jar of wine for the ferryman?
    expect: has ginger_wine
  - to: gu
    write: I have brought you some wine.
    expect: wine_delivered and not has ginger_wine
  - to: gu
    write: How do you find your way on the river?
    expect: friend of gu
  - to: gu
    write: What did you see that night?
    expect: has red_tassel
    told: you ferried Yan
  - to: yan
    write: Is this your tassel?
    expect: tassel_returned
  - to: yan
    write: I challenge you to a duel.
    expect: beat_yan
    replies_from: [yan, yan]
    says: I yield.
  - to: yan
    write: May I have the key?
    expect: has tower_key
  - to: yan
    write: Please open the gate.
    expect: gate_open
  - to: mingxin
    write: You must be tired. Can I help?
    expect: acquaintance of mingxin
    never_told: there was no thief
  - to: mingxin
    write: Tell me the truth.
    expect: knows_secret and has cracked_shard
    says: There was no thief.
  - to: jack
    write: Look at this shard.
    expect: jack_knows
  - to: jack
    write: Is there any bronze?
    expect: has bronze_mirror
  - to: mingxin
    write: Here is a mirror.
    expect: bell_mended
  - to: gu
    write: We need the clapper.
    expect: has clapper
    ending: none
  - to: mingxin
    write: Here is the clapper.
    ending: bell_rings
    says: You have won.
