// Runs before a page's own scripts. It gives the tests `pageChecks`: see page_checks.py.
(() => {
  const SLACK_PX = 1.5;
  const painted = new Set();
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    painted.add(text);
    fillText.call(this, text, ...place);
  };

  const where = (element) => {
    const own = [element.localName, ...element.classList].join(".");
    return `${element.closest("[id]")?.id ?? ""} ${own}`.trim();
  };

  function* textNodes() {
    const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.data.trim() && !node.parentElement.closest("script, style, noscript")) yield node;
    }
  }

  /** The first box that the text leaves. Inside a box that scrolls, the rest can be reached. */
  function boxLeftBy(node) {
    const range = new Range();
    range.selectNode(node);
    const text = range.getBoundingClientRect();
    const isVertical = getComputedStyle(node.parentElement).writingMode.startsWith("vertical");
    for (let box = node.parentElement; box && text.width; box = box.parentElement) {
      const { display, overflowX, overflowY } = getComputedStyle(box);
      if (["auto", "scroll"].includes(overflowX)) return null;
      // A chart puts its labels in its margin.
      const isChart = box instanceof SVGElement && overflowX === "visible";
      if (isChart || display === "inline" || display === "contents") continue;
      const { left, right, top, bottom } = box.getBoundingClientRect();
      // A glyph is taller than a tight line, so a line counts as cut only when its middle is.
      const lines = [...range.getClientRects()];
      const across = isVertical
        ? lines.some(({ x, width }) => x + width / 2 < left || x + width / 2 > right)
        : text.left < left - SLACK_PX || text.right > right + SLACK_PX;
      const down = lines.some(({ y, height }) => y + height / 2 < top || y + height / 2 > bottom);
      if (across || (down && overflowY !== "visible")) return box;
    }
    return null;
  }

  function isCutInField(field, text) {
    const { font, fontSize, fontFamily, paddingLeft, paddingRight, appearance } = getComputedStyle(field);
    const ctx = new OffscreenCanvas(1, 1).getContext("2d");
    ctx.font = font || `${fontSize} ${fontFamily}`;
    const arrow = field.localName === "select" && appearance !== "none" ? 18 : 0;
    const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - arrow;
    return ctx.measureText(text).width > room + SLACK_PX;
  }

  window.pageChecks = {
    /** A locator would do, but loads a large script into every page. */
    has(selector) {
      return document.querySelector(selector)?.checkVisibility() ?? false;
    },

    layout(mayBeCut) {
      const { scrollWidth, clientWidth } = document.documentElement;
      const faults = scrollWidth > clientWidth ? [`overflow: ${scrollWidth} px wide`] : [];
      const counts = (element) => element.checkVisibility() && !element.closest(mayBeCut);
      for (const node of textNodes()) {
        const box = counts(node.parentElement) && boxLeftBy(node);
        if (box) faults.push(`cut: “${node.data.trim().slice(0, 30)}” leaves ${where(box)}`);
      }
      for (const field of document.querySelectorAll("select, [placeholder]")) {
        const text = field.placeholder ?? field.selectedOptions[0]?.text ?? "";
        if (counts(field) && isCutInField(field, text)) faults.push(`cut: “${text}” in ${where(field)}`);
      }
      return faults;
    },

    texts(quoted) {
      const found = [...painted];
      for (const node of textNodes()) if (!node.parentElement.closest(quoted)) found.push(node.data);
      for (const name of ["title", "aria-label", "placeholder", "alt"]) {
        const own = [...document.querySelectorAll(`[${name}]`)].filter((each) => !each.closest(quoted));
        found.push(...own.map((each) => each.getAttribute(name)));
      }
      return [...new Set(found)];
    },

    /** What takes the focus without showing it, and what looks clickable but cannot take it. */
    keyboard(pointerShortcuts) {
      const faults = [];
      const controls = "a[href], button, input, select, textarea, summary, [tabindex='0']";
      const root = document.querySelector("dialog[open]") ?? document.body;
      for (const control of root.querySelectorAll(controls)) {
        if (!control.checkVisibility() || control.disabled) continue;
        control.focus({ focusVisible: true, preventScroll: true });
        const ringed = control.closest(".editor") ?? control;
        const shows = document.activeElement === control && getComputedStyle(ringed).outlineStyle !== "none";
        if (!shows) faults.push(`keyboard: ${where(control)} does not show the focus`);
      }
      document.activeElement.blur();
      for (const element of root.querySelectorAll("*")) {
        const isControl = element.closest(`${controls}, label, ${pointerShortcuts}`);
        if (!isControl && element.checkVisibility() && getComputedStyle(element).cursor === "pointer") {
          faults.push(`keyboard: ${where(element)} cannot be reached`);
        }
      }
      return faults;
    },
  };
})();
