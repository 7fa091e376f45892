// The page of a match that has not been played. Once it has, the page opens on its replay.

import { onRefresh } from "./following.js";

onRefresh(() => document.getElementById("viewer") && location.reload());
