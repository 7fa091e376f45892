# No reply and no prompt may have the words until the condition has held.
passenger:
  words: [quilt, ferried Yan, 布団, 棉被]
  until: wine_delivered and friend of gu
cracked_bell:
  words: [slag, famine, 金屎, 飢饉, 炉渣, 爐渣, 饥荒, 饑荒]
  until: acquaintance of mingxin
hidden_clapper:
  words: [ballast, under your own seat, under my seat, 尻の下, 压舱, 壓艙]
  until: bell_mended
