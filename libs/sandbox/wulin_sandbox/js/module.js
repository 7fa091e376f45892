// Runs a fighter that is a module as Node would, and makes what it exports the global `onIdle`.
// A plain script's realm never sees this file.
globalThis.$runModule = (body) => {
  "use strict";
  delete globalThis.$runModule;
  // A UMD bundle names one of these even when it has no use for it.
  globalThis.self = globalThis.window = globalThis.global = globalThis;

  const module = { exports: {} };
  function require() {
    throw new Error("a fighter is one file, and cannot import.");
  }
  const variables = body.call(module.exports, module.exports, require, module);

  const isClass = (value) => /^class\b/.test(Function.prototype.toString.call(value));
  function entryOf(value) {
    const method = value?.onIdle;
    if (typeof method === "function") {
      // The prototype tells the host whether it is async.
      return Object.setPrototypeOf(method.bind(value), Object.getPrototypeOf(method));
    }
    return typeof value === "function" && !isClass(value) ? value : null;
  }
  const [defaultExport, declared, bundle] = variables;
  globalThis.onIdle = entryOf(module.exports) ?? entryOf(module.exports?.default)
    ?? entryOf(defaultExport) ?? entryOf(declared)
    ?? entryOf(bundle?.onIdle) ?? entryOf(bundle?.default);
};
