# No reply and no prompt may have the words until the condition has held.
namesake:
  words: [the walk, aunt's goose]
  until: has page
the_judges_weakness:
  words: [hot meal, anything hot]
  until: form_stamped
