// The bot API. It builds each view from plain integers, so a fighter sees only the fields that
// are spelled out here. The fighter shares this realm and may bend it, so nothing here is trusted.
((answerMemory, limitsJson) => {
  "use strict";
  const limits = JSON.parse(limitsJson);
  const { freeze } = Object;
  const { abs, max } = Math;
  const { stringify } = JSON;
  const { isError } = Error;
  const text = String;
  const unbound = (method) => Function.prototype.call.bind(method);
  const slice = unbound(String.prototype.slice);
  const wellFormed = unbound(String.prototype.toWellFormed);
  const cut = (string, length) => wellFormed(slice(string, 0, length));

  delete globalThis.Atomics;
  delete globalThis.SharedArrayBuffer;
  delete globalThis.queueMicrotask;
  delete Error.prepareStackTrace;

  let frame = 0;

  // ---- Globals

  globalThis.chebyshev = (p, q) => max(abs(p.x - q.x), abs(p.y - q.y));

  let s0 = 0, s1 = 0, s2 = 0, counter = 0;
  Math.random = () => { // the sfc32 generator
    const next = (s0 + s1 + counter) | 0;
    counter = (counter + 1) | 0;
    s0 = s1 ^ (s1 >>> 9);
    s1 = (s2 + (s2 << 3)) | 0;
    s2 = (((s2 << 21) | (s2 >>> 11)) + next) | 0;
    return (next >>> 0) / 0x100000000;
  };

  function show(value) {
    if (typeof value !== "object" || isError(value)) return text(value);
    try {
      return text(stringify(value instanceof Map || value instanceof Set ? [...value] : value));
    } catch {
      return "[unprintable object]";
    }
  }

  let consoleJson = "", consoleCut = false;
  let linesLeft = limits.console_lines, charsLeft = limits.console_chars;
  function log(...values) {
    if (linesLeft === 0 || charsLeft <= 0) return void (consoleCut = true);
    let line = "";
    for (let i = 0; i < values.length; i++) line += (i ? " " : "") + show(values[i]);
    const kept = cut(line, charsLeft < limits.line_chars ? charsLeft : limits.line_chars);
    if (kept.length < line.length) consoleCut = true;
    consoleJson += (consoleJson && ",") + '{"frame":' + frame + ',"text":' + stringify(kept) + "}";
    linesLeft -= 1;
    charsLeft -= kept.length;
  }
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };

  // ---- Actions. The answer is their count, then a byte for each.

  const answer = new Uint8Array(answerMemory);
  const longestAnswer = answer.length - 1;
  const unknownIds = { __proto__: null };
  const moves = { __proto__: null }, casts = { __proto__: null };
  let waitAction = 0;

  function queue(action) {
    if (answer[0] < longestAnswer) answer[++answer[0]] = action;
  }

  function unknown(action, id) {
    const shown = cut(show(id), limits.message_chars);
    unknownIds[answer[0]] = shown;
    return action;
  }

  const move = (to) => queue(moves[to] ?? unknown(limits.unknown_direction, to));
  const cast = (id) => queue(casts[id] ?? unknown(limits.unknown_skill, id));
  const wait = () => queue(waitAction);

  // ---- Views. `timers` holds the frames at which things end, laid out as by `Bout.timers`.

  let width, height, terrain, centre, clearRadius, stride;
  let mine, theirs, statusKeys, windupAt, wallsAt, timers;

  const pointOf = (cell) => ({ x: cell % stride, y: (cell / stride) | 0 });

  // Building objects is most of a turn's cost, so each state of a skill is built once and frozen.
  function skillView({ cost, range, aim, radius, windup, recovery, damage }, ready, cooldown) {
    return freeze({ ready, cooldown, cost, range, aim, radius, windup, recovery, damage });
  }

  function skillsOf({ skills }, qi, ends, now) {
    const view = {};
    for (let slot = 0, count = skills.length; slot < count; slot++) {
      const skill = skills[slot], left = ends[skill.timer] - now;
      view[skill.id] = left > 0 ? (skill.cooling[left] ??= skillView(skill, false, left))
        : qi < skill.cost ? skill.starved : skill.ready;
    }
    return view;
  }

  function statusesOf({ statusesAt }) {
    const statuses = {};
    for (let i = 0; i < statusKeys.length; i++) {
      const left = timers[statusesAt + i] - frame;
      if (left > 0) statuses[statusKeys[i]] = left;
    }
    return statuses;
  }

  const characterOf = (side, cell, hp, qi, busy, windup) => ({
    position: { x: cell % stride, y: (cell / stride) | 0 },
    hp, maxHp: side.maxHp, qi, maxQi: side.maxQi, sect: side.sect,
    statuses: side.statusesEnd > frame ? statusesOf(side) : {},
    busy, windup,
  });

  function enemyWindup(myCell, enemyCell) {
    const slot = timers[windupAt], framesLeft = timers[windupAt + 1] - frame;
    const { id, aim, radius } = theirs.skills[slot];
    const cell = aim === "enemy" ? myCell : aim === "self" ? enemyCell : timers[windupAt + 2];
    return { skill: id, framesLeft, target: pointOf(cell), radius };
  }

  function raisedWalls() {
    const walls = [];
    for (let i = wallsAt; i < timers.length; i += 2) {
      const framesLeft = timers[i + 1] - frame;
      if (framesLeft > 0) walls[walls.length] = { ...pointOf(timers[i]), framesLeft };
    }
    return walls;
  }

  function lastStatusEnd({ statusesAt }) {
    let last = 0;
    for (let i = statusesAt, end = i + statusKeys.length; i < end; i++) {
      if (timers[i] > last) last = timers[i];
    }
    return last;
  }

  function turn(now, cell, hp, qi, enemyCell, enemyHp, enemyQi, enemyFreeAt, ...newTimers) {
    frame = now;
    answer[0] = 0;
    if (newTimers.length) {
      timers = newTimers;
      mine.statusesEnd = lastStatusEnd(mine);
      theirs.statusesEnd = lastStatusEnd(theirs);
    }
    const ends = timers, busy = enemyFreeAt > now ? enemyFreeAt - now : 0;
    const windup = timers[windupAt] < 0 ? null : enemyWindup(cell, enemyCell);
    const walls = timers.length > wallsAt ? raisedWalls() : [];
    let enemySkills;
    onIdle(
      {
        character: characterOf(mine, cell, hp, qi, 0, null),
        skills: skillsOf(mine, qi, ends, now),
        move, cast, wait,
      },
      {
        character: characterOf(theirs, enemyCell, enemyHp, enemyQi, busy, windup),
        get skills() { return (enemySkills ??= skillsOf(theirs, enemyQi, ends, now)); },
      },
      { frame: now, map: { width, height, terrain, walls, centre, clearRadius: clearRadius[now] } },
    );
  }

  // QuickJS builds an object faster when it has seen each beginning of its list of keys.
  const keptShapes = [];
  function keepShapes(keys) {
    for (let length = 1; length <= keys.length; length++) {
      keptShapes.push(Object.fromEntries(keys.slice(0, length).map((key) => [key, 0])));
    }
  }
  keepShapes(["x", "y"]);
  keepShapes(Object.keys(characterOf({}, 0, 0, 0, 0, null)));
  keepShapes(["character", "skills", "move", "cast", "wait"]);
  keepShapes(["frame", "map"]);
  keepShapes(["width", "height", "terrain", "walls", "centre", "clearRadius"]);

  function sideOf(sheet, cooldownsAt) {
    const skills = Object.entries(sheet.skills).map(([id, skill], slot) => ({
      ...skill, id, timer: cooldownsAt + slot,
      ready: skillView(skill, true, 0), starved: skillView(skill, false, 0), cooling: {},
    }));
    keepShapes(Object.keys(sheet.skills));
    const { key: sect, max_hp: maxHp, max_qi: maxQi } = sheet;
    return { sect, maxHp, maxQi, skills, statusesAt: cooldownsAt + skills.length, statusesEnd: 0 };
  }

  function setScene(sceneryJson) {
    const scenery = JSON.parse(sceneryJson);
    const { map } = scenery;
    ({ stride, statuses: statusKeys, wait: waitAction } = scenery);
    ({ width, height } = map);
    centre = freeze({ x: map.centre[0], y: map.centre[1] });
    mine = sideOf(scenery.me, 0);
    theirs = sideOf(scenery.enemy, mine.statusesAt + statusKeys.length);
    windupAt = theirs.statusesAt + statusKeys.length;
    wallsAt = windupAt + 3;
    terrain = freeze(map.rows.map((row) => freeze([...row].map((symbol) => map.legend[symbol]))));
    clearRadius = new Uint8Array(scenery.max_frames);
    for (const [from, radius] of scenery.clear_radius) clearRadius.fill(radius, from);
    Object.assign(moves, scenery.moves);
    mine.skills.forEach(({ id }, slot) => (casts[id] = scenery.first_skill + slot));
  }

  // ---- What the host calls. `unknownId` and `transcript` run outside the fighter's turn, so they
  // must reach none of its code: not even by a template literal, which calls `concat`.

  return {
    turn,
    setScene,
    seed(...words) { [s0, s1, s2, counter] = words; },
    entryKind: () => (typeof onIdle === "function" ? text(onIdle[Symbol.toStringTag]) : "none"),
    unknownId: (place) => unknownIds[place],
    message: (error) => cut(show(error), limits.message_chars),
    stack: (error) => cut(text(error?.stack), 4000),
    transcript: () => '{"console":[' + consoleJson + '],"console_cut":' + consoleCut + "}",
  };
});
