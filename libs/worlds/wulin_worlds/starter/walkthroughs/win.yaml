title: The fan goes back
steps:
  - to: shu
    write: Have you seen a fan?
    expect: not has fan
  - to: shu
    write: This is fine tea.
    expect: friend of shu
  - to: shu
    write: Have you seen a fan?
    expect: has fan
    says: rice jar
  - to: poet
    write: Is this your fan?
    ending: poem
