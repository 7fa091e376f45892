// What the gauntlet's and the rematch's forms share.

import { withCode } from "./editor-form.js";
import { onRefresh } from "./following.js";
import { Problem, onSubmit, tell, wording } from "./session.js";

/** `play` gets the form's fields and the editor's `code`, and gives the draft's diagnosis. */
export function onExperiment(form, play) {
  onSubmit(form, (fields) =>
    withCode(async (code) => {
      tell(form, wording.say("workshop.running"));
      const { faults } = await play({ ...fields, code });
      const fault = faults.find(({ line }) => line);
      if (fault) throw new Problem({ line: fault.line, detail: fault.message });
      tell(form, "");
    }),
  );
}

/** Fills `select` now, and whenever the page changes. What the author chose stays chosen.
 *  With `keepsUsed`, so does the first option once the form has been sent with it. */
export function keepFilled(select, fetchOptions, { keepsUsed = false } = {}) {
  let chosen;
  async function fill() {
    // If the server is away, the page's next change fills it.
    const options = await fetchOptions().catch(() => null);
    if (!options || (select.length && select === document.activeElement)) return;
    if (chosen && !options.some(({ value }) => value === chosen.value)) options.push(chosen);
    select.replaceChildren(...options);
    if (chosen) select.value = chosen.value;
  }
  const remember = () => ([chosen] = select.selectedOptions);
  select.addEventListener("change", remember);
  if (keepsUsed) select.form.addEventListener("submit", remember);
  onRefresh(fill);
  fill();
}
