// The script of a page that shows one match.

import { readJson } from "./dom.js";
import { mountViewer } from "./viewer.js";

mountViewer(document.getElementById("viewer"), readJson("showing"), readJson("lexicon"));
