"""How characters answer letters: the turn and the models, for npc-agent and for writers' tools."""
