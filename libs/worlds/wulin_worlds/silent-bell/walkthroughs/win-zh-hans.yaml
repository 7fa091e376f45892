title: The bell rings, in Simplified Chinese
steps:
  - to: jack
    write: 掌柜的，镇上有什么消息？
    expect: heard_of_bell
    says: [欢迎, 剧本模式]
    never_says: Scripted mode
  - to: jack
    write: 这汤真好喝。
    expect: acquaintance of jack
  - to: jack
    write: 给船家讨一坛酒，行吗？
    expect: has ginger_wine
  - to: gu
    write: 老爹，我带酒来了。
    expect: wine_delivered
  - to: gu
    write: 雾这么大，您怎么认路？
    expect: friend of gu
  - to: gu
    write: 那天晚上您看到了谁？
    expect: has red_tassel
  - to: yan
    write: 这剑穗是你的吧？
    expect: tassel_returned
  - to: yan
    write: 我要向你挑战。
    expect: beat_yan
    says: [我输了, 观看比武]
    never_says: Scripted mode
  - to: yan
    write: 钥匙
    expect: has tower_key
  - to: yan
    write: 请开门。
    expect: gate_open
  - to: mingxin
    write: 你一定很累了，我能帮什么忙？
    expect: acquaintance of mingxin
  - to: mingxin
    write: 请告诉我真相。
    expect: knows_secret
    says: 从来就没有贼
    never_says: Scripted mode
  - to: jack
    write: 你看看这块碎片。
    expect: jack_knows
  - to: jack
    write: 哪里有铜？
    expect: has bronze_mirror
  - to: mingxin
    write: 镜子拿来了。
    expect: bell_mended
  - to: gu
    write: 我们需要钟舌。
    expect: has clapper
  - to: mingxin
    write: 来，敲钟吧。
    ending: bell_rings
    says: 你赢了
    never_says: Scripted mode
