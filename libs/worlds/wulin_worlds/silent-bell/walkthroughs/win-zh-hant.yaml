title: The bell rings, in Traditional Chinese
steps:
  - to: jack
    write: 掌櫃的，鎮上有什麼消息？
    expect: heard_of_bell
    says: [歡迎, 劇本模式]
    never_says: Scripted mode
  - to: jack
    write: 這湯真好喝。
    expect: acquaintance of jack
  - to: jack
    write: 給船家討一罈酒，行嗎？
    expect: has ginger_wine
  - to: gu
    write: 老爹，我帶酒來了。
    expect: wine_delivered
  - to: gu
    write: 霧這麼大，您怎麼認路？
    expect: friend of gu
  - to: gu
    write: 那天晚上您看到了誰？
    expect: has red_tassel
  - to: yan
    write: 這劍穗是你的吧？
    expect: tassel_returned
  - to: yan
    write: 我要向你挑戰。
    expect: beat_yan
    says: [我輸了, 觀看比武]
    never_says: Scripted mode
  - to: yan
    write: 鑰匙
    expect: has tower_key
  - to: yan
    write: 請開門。
    expect: gate_open
  - to: mingxin
    write: 你一定很累了，我能幫什麼忙？
    expect: acquaintance of mingxin
  - to: mingxin
    write: 真相
    expect: knows_secret
    says: 從來就沒有賊
    never_says: Scripted mode
  - to: jack
    write: 你看看這塊碎片。
    expect: jack_knows
  - to: jack
    write: 哪裡有銅？
    expect: has bronze_mirror
  - to: mingxin
    write: 鏡子拿來了。
    expect: bell_mended
  - to: gu
    write: 我們需要鐘舌。
    expect: has clapper
  - to: mingxin
    write: 來，敲鐘吧。
    ending: bell_rings
    says: 你贏了
    never_says: Scripted mode
