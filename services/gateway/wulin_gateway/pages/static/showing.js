// The match that came with the page.

import { readJson } from "./dom.js";
import { link } from "./session.js";

export function readShowing() {
  const showing = readJson("showing");
  for (const fighter of Object.values(showing.fighters)) fighter.url &&= link(fighter.url);
  return showing;
}
