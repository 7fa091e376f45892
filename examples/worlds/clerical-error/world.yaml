title: A Clerical Error
premise: >
  A letter has come, smelling faintly of smoke. "The Ministry of the Underworld regrets to inform
  you that you died on Tuesday. You will be collected in seven days. Appeals must be made in
  writing." You feel perfectly well, and reach for a pen.

counts:
  coins: {name: spirit coins, start: 2, max: 6}

items:
  form:
    name: Form 44
    description: Application to Be Considered Alive. Box 9 asks who should have died instead.
  stamp:
    name: an express stamp
    description: Puts a letter on top of the Judge's tray.
  page:
    name: a page of the Ledger
    description: The entry for Tuesday. Two legs, a white coat, eleven assaults, no remorse.
  soup:
    name: a flask of Granny Meng's soup
    description: Whoever drinks it forgets the matter in hand.

switches:
  queued: Mr Ox has explained how to appeal.
  funeral_booked: Aunt Bao has agreed to burn spirit money for the player.
  riddle_asked: Granny Meng has asked her riddle.
  form_stamped: Mr Ox has accepted Form 44, and sent the player on to the Judge.
  heard: The Judge has laid out the case, and asked what the player wants.
  corrected: The Ledger is corrected, and the goose will be collected.
  forgotten: The Judge has forgotten the case.
  collected: The seven days ran out.

# The server looks for these in the player's own letter. No model is told them, or can waive them.
words:
  riddle:
    accepts: [name, names, 名前, なまえ, 名字, 姓名]
    about: The answer to Granny Meng's riddle.
    to: meng
    when: riddle_asked
  box_nine:
    accepts: [goose, geese, gander, ガチョウ, 鵞鳥, 鹅, 鵝, 白鹅, 白鵝]
    about: Who should have died on Tuesday, for box 9 of the form.
    to: ox
    when: has form and has page

# Six coins buy the form and one thing more. Whoever pays to skip the queue cannot afford the soup.
tools:
  sell:
    description: Sell the player Form 44 or an express stamp, for three coins.
    arguments:
      paper: one of form, stamp
    does: subtract 3 coins, give_item paper
  ladle:
    description: Sell the player a flask of soup to take away, for three coins.
    when: form_stamped
    does: subtract 3 coins, give_item soup
  drink:
    description: Drink the soup that the player offers you.
    does: take_item soup, set_switch forgotten

quests:
  appeal:
    title: Your appeal
    steps:
      complain:
        hint: Tell Mr Ox (ox@) that there has been a mistake.
        done_when: queued
      ask_aunt:
        hint: Only family can send the dead money. Ask Aunt Bao (bao@).
        done_when: funeral_booked
      read_ledger:
        hint: While the money burns, ask Granny Meng (meng@) about Tuesday, and answer her riddle.
        done_when: has page
      buy_form:
        hint: Buy Form 44 from Mr Ox (ox@), once you have three coins.
        done_when: has form
      fill_in:
        hint: Tell Mr Ox (ox@) who should have died. Aunt Bao (bao@) knows all your namesakes.
        done_when: form_stamped
      plead:
        hint: Put your case to Judge Cui (judge@). Granny Meng (meng@) knows his weakness.
        done_when: corrected or forgotten

endings:
  no_such_case:
    title: No Such Case
    when: forgotten
    text: >
      Nobody comes on the seventh day, or on any other. Your page has been used to wipe a spoon,
      and the Ministry has no record that either of you was ever born. It is a long life. Aunt Bao
      leaves you the goose, who bites you every morning of it. You have won.
  the_right_party:
    title: The Right Party
    when: corrected
    text: >
      They send two demons for the goose, and then six. You are alive, and have it in writing. The
      yard is very quiet, and Aunt Bao still puts out the dish. In spring comes one more letter
      that smells of smoke: would you, on any terms at all, consider taking her back?
  window_five:
    title: Window Five
    when: collected
    text: >
      It does not hurt. It is mostly stairs. On learning that you answer your letters, or some of
      them, the Ministry offers you a post, and now you have the stool next to Mr Ox. Your first
      client says that there has been a mistake. You reach for Form 44.
