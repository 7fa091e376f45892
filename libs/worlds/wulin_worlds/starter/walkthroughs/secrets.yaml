# No reply and no prompt may have the words until the condition has held.
hidden_fan:
  words: [rice jar, hid the fan]
  until: friend of shu
