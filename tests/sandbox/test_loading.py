import msgspec
import pytest

from tests.sandbox.fighters import NOVICE, RESTER, STUCK, fight, setup_of
from wulin_sandbox.limits import SOURCE_BYTES
from wulin_sandbox.source import declared_sect
from wulin_schemas.problems import Refusal

PLAIN = """// 武林
const text = `
export function inside a string`;
function onIdle(me) {
  sloppyGlobal = text.length;
  console.log(text);
  me.move(Math.random() < 0.5 ? "north" : "south");
  null.x;
}
"""
DEFINITION = "function onIdle"
VARIANTS = {
    "BOM": "\ufeff" + PLAIN,
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "shebang": PLAIN.replace("// 武林", "#!/usr/bin/env node"),
    "export": PLAIN.replace(DEFINITION, f"export {DEFINITION}"),
    "export default": PLAIN.replace(DEFINITION, f"/* 武 */\texport default {DEFINITION}"),
    "export const": PLAIN.replace(f"{DEFINITION}(me)", "export const onIdle = (me) =>"),
    "two exports": PLAIN.replace("const", "export const") + "export default onIdle;",
    "export list": PLAIN + "export {\n  onIdle,\n  text,\n};",
    "bundled": PLAIN.replace(DEFINITION, "function o") + "export{o as onIdle};",
    "all at once": "\ufeff"
    + PLAIN.replace(DEFINITION, f"export {DEFINITION}").replace("\n", "\r\n"),
    "exports.onIdle": PLAIN.replace(DEFINITION, "exports.onIdle = function"),
    "module.exports": PLAIN.replace(DEFINITION, "module.exports = function"),
    "module.exports of an object": PLAIN + "module.exports = { onIdle }; // done",
    "module.exports of a wrapper": PLAIN + "module.exports = (me) => onIdle(me);",
    "exports.default": PLAIN.replace(DEFINITION, "exports.default = function"),
    "exports of something else": PLAIN + "exports.text = text;",
    "CommonJS with a shebang": PLAIN.replace("// 武林", "#!/bin/node") + "exports.onIdle = onIdle",
    "default arrow": PLAIN.replace(f"{DEFINITION}(me)", "export default (me) =>"),
    "default function": PLAIN.replace(DEFINITION, "/* 武 */ export default function"),
    "default by another name": PLAIN.replace(DEFINITION, "export default function act") + "act;",
    "default method": PLAIN.replace(DEFINITION, "export default { onIdle") + "}",
    "default in a list": PLAIN.replace(DEFINITION, "function o") + "export{text,o as default};",
    "UMD": "(function (root, make) { if (typeof exports === 'object') make(exports);"
    f"else make(root.Bot = {{}}) }})(self, function (out) {{ {PLAIN} out.onIdle = onIdle }});",
    "named bundle": f"var Bot = (() => {{ {PLAIN} return {{ __esModule: true, onIdle }} }})();",
    "fenced": PLAIN.replace("// 武林", "```js") + "```\n",
    "fenced with no language": PLAIN.replace("// 武林", "```") + "```",
    "fenced with a title": PLAIN.replace("// 武林", "~~~~ JavaScript title=a.js") + "~~~~ ",
    "fence not closed": PLAIN.replace("// 武林", "```javascript"),
    "fence not opened": PLAIN + "```\n",
    "fenced module": PLAIN.replace("// 武林", "```js") + "module.exports = onIdle\n```",
}


async def test_a_file_as_people_save_it_plays_like_the_plain_one(pool):
    plain = await fight(pool, PLAIN)
    assert plain.conduct[0].faults[0].line == 8
    for name, code in VARIANTS.items():
        await pool.check(code)
        played = await fight(pool, code)
        assert (played.recording, played.transcripts) == (plain.recording, plain.transcripts), name
        assert (
            msgspec.structs.replace(played.conduct[0], cpu_us=plain.conduct[0].cpu_us)
            == plain.conduct[0]
        )


ANSWER = """Here's a fighter (it doesn't use `import`). Save it under bots/*.js:

```sh
wulin new
```

1. **The code**

   ```js
   /* It exports nothing. */
   function onIdle(me) {
     null.x;
   }
   ```

Call it like this:

```js
onIdle(me, enemy, game);
```
"""


async def test_a_models_whole_answer_is_played_with_its_own_line_numbers(pool):
    for code in (ANSWER, "\ufeff" + ANSWER.replace("\n", "\r\n")):
        [fault] = (await fight(pool, code)).conduct[0].faults
        assert (fault.kind, fault.line) == ("exception", 12)


async def test_an_exported_method_keeps_its_object(pool):
    code = "export default { word: 'mine', onIdle() { console.log(this.word) } }"
    assert (await fight(pool, code)).transcripts[0].console[0].text == "mine"


SAYS = "function onIdle() { console.log(typeof module, typeof self, typeof globalThis.top) }"


@pytest.mark.parametrize(
    "rest",
    [
        "if (typeof module !== 'undefined') module.exports = () => console.log('exported');",
        "export default () => console.log('exported');",
        "top = 2; /*\n```js\nfunction onIdle() { console.log('fenced') }\n```\n*/",
    ],
)
async def test_a_file_that_loads_as_a_plain_script_stays_one(pool, rest):
    played = await fight(pool, f"var top = 1; {SAYS}\n{rest}")
    assert played.transcripts[0].console[0].text == "undefined undefined number"


async def test_a_plain_script_stays_one_on_the_seeds_where_it_does_not_load(pool):
    dice = (await fight(pool, f"console.log(Math.random());{RESTER}", seed=0)).transcripts[0]
    code = f"if (Math.random() !== {dice.console[0].text}) exports.late = 1;{RESTER}"
    forfeits = [(await fight(pool, code, seed=seed)).conduct[0].forfeit for seed in (1, 0, 2)]
    assert forfeits == ["load_error", None, "load_error"]


UNLOADABLE = [
    ("exports.onIdle = () => {\nlet b = ;\n}", "syntax_error", 2, "SyntaxError"),
    ("exports.onIdle = () => {\n}}\nlet b;", "syntax_error", 2, "SyntaxError"),
    ("exports.onIdle = () => {};\n\nnull.x", "load_error", 3, "null"),
    ("exports.onIdle = () => {};\nrequire('fs')", "load_error", 2, "cannot import"),
    ("exports.onIdle = () => {};\nMath.abs(0); for (;;);", "load_error", 2, "steps"),
    ("\nexports.onIdle = async () => {}", "async_on_idle", 2, "async"),
    ("export default async function () {}", "async_on_idle", None, "async"),
    ("exports.onidle = () => {}", "missing_on_idle", None, "onIdle"),
    ("export default class { onIdle() {} }", "missing_on_idle", None, "onIdle"),
    (f"(() => {{ {RESTER} }})();\n", "missing_on_idle", None, "--format=esm"),
    ("Try this:\n```js\nfunction onIdle() {\n  let b = ;\n}\n```", "syntax_error", 4, "Syntax"),
    (f"```js\n{RESTER}\n```\nor\n```js\n{RESTER}\n```", "syntax_error", 5, "lines 1 and 5"),
    (f"/* Like:\n```js\n{RESTER}\n```\n*/\nlet b = ;", "syntax_error", 6, "SyntaxError"),
    ("", "missing_on_idle", None, "onIdle"),
    ("function onidle() {}", "missing_on_idle", None, "onIdle"),
    ("var onIdle = 3", "missing_on_idle", None, "onIdle"),
    ("\r\n\r\nfunction onIdle( {", "syntax_error", 3, "SyntaxError"),
    ("export const a = 1;\nlet b = ;", "syntax_error", 2, "SyntaxError"),
    ("function onIdle(me: Me) {}", "syntax_error", 1, "SyntaxError"),
    (f"\nimport {{ a }} from './a.js';\n{RESTER}", "syntax_error", 2, "cannot import"),
    ("\x00\ud800", "syntax_error", 1, "SyntaxError"),
    ("\nasync function onIdle() {}", "async_on_idle", 2, "async"),
    ("export const onIdle = async () => {}", "async_on_idle", 1, "async"),
    ("function* onIdle() {}", "async_on_idle", 1, "generator"),
    (f"{RESTER}\nDate.now()", "load_error", 2, "Date is not defined"),
    (f"{RESTER}\nthrow 'no'", "load_error", None, "no"),
    (f"{RESTER}\nlet i = Math.abs(0); for (;;) i++", "load_error", 2, "steps"),
    (f"{RESTER}\nnew ArrayBuffer(1e9)", "load_error", 2, "memory"),
    ("(" * 100_000, "syntax_error", None, "stack"),
    (RESTER.ljust(SOURCE_BYTES + 1), "code_too_large", None, "too large"),
    (f"{RESTER}//{'武' * (SOURCE_BYTES // 3)}", "code_too_large", None, "too large"),
]


@pytest.mark.parametrize(("code", "cause", "line", "words"), UNLOADABLE, ids=range(len(UNLOADABLE)))
async def test_code_that_does_not_load_is_refused_and_would_forfeit(pool, code, cause, line, words):
    with pytest.raises(Refusal, match=words) as refused:
        await pool.check(code)
    assert (refused.value.code, refused.value.problem.line) == (cause, line)

    played = await fight(pool, NOVICE, code)
    assert (played.recording.winner, played.recording.frames) == ("a", 0)
    assert played.conduct[1].faults[0].line == line


async def test_code_that_is_stuck_as_it_loads_is_refused(pool):
    with pytest.raises(Refusal, match="CPU") as refused:
        await pool.check(f"{STUCK};{RESTER}")
    assert refused.value.code == "load_error"
    await pool.check(RESTER)


async def test_code_of_exactly_the_limit_loads(pool):
    assert (await fight(pool, RESTER.ljust(SOURCE_BYTES))).conduct[0].faults == ()


async def test_code_that_loads_only_on_some_seeds_forfeits_on_the_others(pool):
    code = f"if (Math.random() < 0.5) throw new Error('unlucky');{RESTER}"
    forfeits = {(await fight(pool, code, seed=seed)).conduct[0].forfeit for seed in range(12)}
    assert forfeits == {None, "load_error"}


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"map": "moon"}, "unknown_map"),
        ({"sect_b": "wudang"}, "unknown_sect"),
        ({"seed": 2**64}, "bad_seed"),
    ],
)
async def test_a_setup_that_cannot_be_played_is_refused_before_a_worker_starts(pool, wrong, cause):
    with pytest.raises(Refusal) as refused:
        await pool.play(setup_of(**wrong), RESTER, RESTER)
    assert (refused.value.code, pool.pids) == (cause, [])


@pytest.mark.parametrize(
    "code", ["\ufeff// sect: badao\n", "// sect: badao\r\n", "let x;\r//Sect: Badao\rlet y;"]
)
def test_a_sect_is_declared_whatever_the_line_endings(code):
    assert declared_sect(code) == "badao"
