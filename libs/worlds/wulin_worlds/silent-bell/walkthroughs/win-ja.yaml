title: The bell rings, in Japanese
steps:
  - to: jack
    write: こんばんは。町で何かありましたか。
    expect: heard_of_bell
    says: [ようこそ, 台本モード]
    never_says: Scripted mode
  - to: jack
    write: あのスープ、とてもおいしかったです。
    expect: acquaintance of jack
  - to: jack
    write: 渡し守にお酒を分けてもらえませんか。
    expect: has ginger_wine
  - to: gu
    write: 生姜酒をお持ちしました。
    expect: wine_delivered
  - to: gu
    write: 霧の中で、どうやって川を渡るのですか。
    expect: friend of gu
  - to: gu
    write: あの夜、何を見ましたか。
    expect: has red_tassel
  - to: yan
    write: この剣の房に見覚えは？
    expect: tassel_returned
  - to: yan
    write: いざ、勝負！
    expect: beat_yan
    says: [参りました, 果たし合いを見る]
    never_says: Scripted mode
  - to: yan
    write: 鍵
    expect: has tower_key
    says: 持ち物：山門の鍵
    never_says: Scripted mode
  - to: yan
    write: 門を開けてください。
    expect: gate_open
  - to: mingxin
    write: お疲れでしょう。何か手伝えることはありますか。
    expect: acquaintance of mingxin
  - to: mingxin
    write: 真相を教えてください。
    expect: knows_secret
  - to: jack
    write: このかけらを見てください。
    expect: jack_knows
  - to: jack
    write: 青銅はありませんか。
    expect: has bronze_mirror
  - to: mingxin
    write: 鏡を持ってきました。
    expect: bell_mended
  - to: gu
    write: 鐘の舌が必要です。
    expect: has clapper
  - to: mingxin
    write: さあ、鐘を鳴らしましょう。
    ending: bell_rings
    says: あなたの勝ちだ
    never_says: Scripted mode
