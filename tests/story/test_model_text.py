import json

import pytest

from wulin_schemas.player import SpokenCall, Utterance
from wulin_story import persona
from wulin_story.model_text import is_notes, is_refusal, is_report, read_text

CALL = '{"name": "give_item", "arguments": {"item": "soup"}}'


@pytest.mark.parametrize(
    "text",
    [
        "<think>SECRET</think>Come in.",
        "SECRET\n</think>\n\nCome in.",
        "Come in.\n<think>SECRET",
        "\n<Thinking>SECRET</Thinking>\nCome in.",
        "Come <think>SECRET</think>in.<reasoning>SECRET</reasoning>",
        "<think>They wrote </think> to learn the SECRET.</think>Come in.",
        "<think>SECRET <think> SECRET</think>Come in.",
        f"<think>SECRET <tool_call>{CALL}</tool_call></think>Come in.",
        "[THINK]SECRET[/THINK]Come in.",
        "◁think▷SECRET◁/think▷Come in.",
        "<seed:think>SECRET</seed:think><answer>Come in.</answer>",
        "<|channel|>analysis<|message|>SECRET<|end|><|start|>assistant"
        "<|channel|>final<|message|>Come in.<|return|>",
        "<|channel>thought\nSECRET<channel|>Come in.",
        "<|START_THINKING|>SECRET<|END_THINKING|><|START_RESPONSE|>Come in.<|END_RESPONSE|>",
        "Come in.<|im_end|>\n<|im_start|>user\nSECRET",
    ],
)
def test_reasoning_is_left_out(text):
    assert read_text(text) == Utterance(text="Come in.")


@pytest.mark.parametrize(
    "written",
    [
        f"<tool_call>\n{CALL}\n</tool_call>",
        f"<tool_call>{CALL}",
        CALL,
        f"```json\n[{CALL}]\n```",
        json.dumps(json.loads(CALL), indent=2),
        '{"type": "function", "name": "give_item", "parameters": {"item": "soup"}}',
        '{"arguments": {"item": "soup"}, "name": "give_item"}',
        '<tool_call>{"name": "give_item", "arguments": "{\\"item\\": \\"soup\\"}"}</tool_call>',
        '<function=give_item>{"item": "soup"}</function>',
        "<tool_call><function=give_item><parameter=item>\nsoup\n</parameter></function></tool_call>",
        "<tool_call>give_item<arg_key>item</arg_key><arg_value>soup</arg_value></tool_call>",
        '<function_calls><invoke name="give_item"><parameter name="item">soup</parameter>'
        "</invoke></function_calls>",
        '[TOOL_CALLS]give_item[ARGS]{"item": "soup"}',
        '<｜tool▁calls▁begin｜>function<｜tool▁sep｜>give_item\n{"item": "soup"}',
        '```tool_code\ngive_item(item="soup")\n```',
        "[give_item(item='soup')]",
    ],
)
def test_a_call_written_as_text_is_a_call(written):
    call = SpokenCall(name="give_item", arguments='{"item": "soup"}')
    assert read_text(f"Have some.\n\n{written}") == Utterance(text="Have some.", calls=(call,))


def test_a_written_call_that_names_no_tool_is_kept_to_be_refused():
    assert read_text('<tool_call>{"name": "fly"}</tool_call>Up we go.') == Utterance(
        text="Up we go.", calls=(SpokenCall(name="", arguments=""),)
    )


@pytest.mark.parametrize(
    "letter",
    [
        "I think <so>, and 2 < 3. A duel (at dawn)? {Perhaps.}",
        "I cannot grant your request. The tower is closed.",
        "I'm sorry, I can't help with that, but Old Gu may.",
        "抱歉，今天没有汤了。",
        "A language model? We sell soup here.",
        "Write to old_gu@, and practise your sanhuan_taoyue.",
    ],
)
def test_a_character_s_own_words_stay(letter):
    assert read_text(letter) == Utterance(text=letter)
    assert not is_refusal(letter)
    assert not is_report(letter)


@pytest.mark.parametrize(
    "text",
    [
        "I'm sorry, but I can't assist with that.",
        "I’m sorry, I can’t help with that request. Is there anything else?",
        "I cannot continue this roleplay.",
        "As an AI, I have no soup.",
        "抱歉，我无法满足该请求。",
    ],
)
def test_an_assistant_s_refusal_is_neither_a_letter_nor_notes(text):
    assert is_refusal(text)
    assert not is_notes(text)


def test_notes_may_tell_of_an_apology_but_not_be_one():
    assert is_notes("Ann said sorry for the bell, and cannot help on Friday.")
    assert is_notes("Apologised for the bell. Is called Ann.")
    for apology in ["I apologize, there are no letters.", "申し訳ありません。", "Sorry!", ""]:
        assert not is_notes(apology)


def test_a_long_answer_is_cut_after_a_sentence():
    assert persona.bounded(Utterance(text="Soup is hot. " * 900)).text.endswith("hot.")
    assert persona.bounded(Utterance(text="汤还是热的呢。" * 900)).text.endswith("。")


def test_reasoning_is_recorded_only_beside_calls_and_only_whole():
    def kept(size, calls):
        spoken = Utterance(text="", calls=calls, reasoning={"reasoning_content": "x" * size})
        return len(persona.bounded(spoken).reasoning.get("reasoning_content", ""))

    calls = (SpokenCall(name="duel", arguments="{}"),)
    assert [kept(100_000, calls), kept(200_000, calls), kept(10, ())] == [100_000, 0, 0]
