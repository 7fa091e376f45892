title: The Lost Fan
# Anyone can read the premise, so write it to the player and put no secret in it.
premise: >
  A tea house on a mountain road, in the rain. You are a traveller, and you write to the people
  who live there.

# The friendship at which each stage begins. Everyone starts at 0.
stages:
  stranger: 0
  friend: 5

# The most that one letter can change, whatever the model asks for.
per_letter:
  friendship: 10
  effects: 3

items:
  fan:
    name: an iron fan
    description: Heavier than it looks.

switches:
  fan_returned: The poet has his fan back.

quests:
  fan:
    title: The Lost Fan
    steps:
      find:
        hint: Befriend Auntie Shu (shu@), and ask her about the fan.
        done_when: has fan
      give_back:
        hint: Bring the fan to the poet (poet@).
        done_when: fan_returned

endings:
  poem:
    title: A Poem in Your Honour
    when: fan_returned
    text: It is very long, and the rain stops before it does. You have won.
