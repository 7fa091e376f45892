title: The Silent Bell of Heron Ford
premise: >
  Heron Ford is a river town where the fog comes down every autumn, and for two hundred years
  boats have steered home by the bell of Cloud Rest Tower, across the water. Nine nights ago the
  bell fell silent. You are a wandering fighter who lodges at Jack's inn, the Leaky Gourd, and the
  inn's errand boy carries your letters to the townsfolk.


  ![Cloud Rest Tower in the fog, across the river](pictures/fog.png)

stages:
  unwelcome: -100
  stranger: 0
  acquaintance: 5
  friend: 12

per_letter:
  friendship: 10
  effects: 3

items:
  ginger_wine:
    name: a jar of ginger wine
    description: Jack's own, hot enough to loosen an old ferryman's knees and tongue.
  red_tassel:
    name: a red sword tassel
    description: Found in Old Gu's ferry the morning after the bell fell silent. It is Yan's.
  tower_key:
    name: the tower key
    description: Opens the gate of the thousand steps to Cloud Rest Tower.
  clapper:
    name: the bell's clapper
    description: Forty pounds of black iron, wrapped in a quilt.
  cracked_shard:
    name: a shard of the bell
    description: Bronze on the outside, cheap grey slag within.
  bronze_mirror:
    name: Jack's bronze mirror
    description: His late wife's, and the only fine bronze left in town.

switches:
  heard_of_bell: The player has been told that the bell is silent, and to ask Old Gu.
  wine_delivered: Old Gu has had his ginger wine.
  tassel_returned: Yan has her tassel back, and admits that she crossed the river that night.
  beat_yan: The player has beaten Yan in a duel.
  gate_open: The gate to Cloud Rest Tower is unlocked.
  knows_secret: Mingxin has confessed that she silenced the bell herself, and why.
  jack_knows: Jack has seen the shard and learned the truth.
  bell_mended: Mingxin has mended the bell with the mirror's bronze.
  bell_rung: The clapper is hung, and the mended bell has rung.
  sold_out: The player has told the whole inn that Mingxin is the thief.

quests:
  bell:
    title: The Silent Bell
    steps:
      ask_jack:
        hint: Ask Jack (jack@) for the news.
        done_when: heard_of_bell
      warm_gu:
        hint: Bring Old Gu (gu@) some wine. Jack spares a jar for those who are good to him.
        done_when: wine_delivered
      find_clue:
        hint: Win Old Gu over, and ask him about that night.
        done_when: has red_tassel
      face_yan:
        hint: Show the tassel to Yan (yan@), who guards the tower's gate.
        done_when: tassel_returned
      win_duel:
        hint: Challenge Yan to a duel. Attach a fighter (.js or .js.txt), or a second fights for you.
        done_when: beat_yan
      open_gate:
        hint: Have Yan open the gate. It takes the key, which is hers to give.
        done_when: gate_open
      learn_secret:
        hint: Earn the trust of Mingxin (mingxin@), the bell keeper, and ask for the truth.
        done_when: knows_secret
      find_bronze:
        hint: Ask Jack for bronze. He must have seen the shard first.
        done_when: has bronze_mirror
      mend_bell:
        hint: Bring the mirror to Mingxin.
        done_when: bell_mended
      ring_bell:
        hint: Bring Mingxin the clapper, which is Old Gu's to give.
        done_when: bell_rung

endings:
  bell_rings:
    title: The Bell Rings
    when: bell_rung
    text: >
      The note goes out over the fog, lower than before and warmer, and one by one the lanterns
      on the river turn for home. At the Leaky Gourd, Jack stops with a cup half wiped and
      listens until the last of it is gone. You have won.


      ![Boats with lanterns turn for home below the tower](pictures/lanterns.png)
  empty_tower:
    title: The Empty Tower
    when: sold_out
    text: >
      By morning the magistrate's men are on the steps, and they find the tower swept and empty.
      You have your thief and your reward. The boats of Heron Ford steer by shouting now.
