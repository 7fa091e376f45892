"""Whatever a model that is up answers, the player gets a whole letter and may write again."""

import json

import pytest

from tests.harness import eventually
from tests.story.provider import Response, fails, letter_in, results_in, says
from wulin_npc_agent import answering
from wulin_schemas.player import LetterHeld

STOCK_ANSWER = "Can't stop, the dumplings are catching."
LIKE = ("change_friendship", {"change": 1})


@pytest.fixture
async def agent(story_client, start, provider):
    return await start("npc-agent", **provider.settings, retry_s=0.02)


def refuses(provider, condition, response):
    usual = provider.otherwise
    provider.otherwise = lambda request: response if condition(request) else usual(request)


async def test_a_letter_that_is_refused_gets_the_fallback_and_is_forgotten(
    story_client, agent, provider
):
    usual = provider.otherwise
    for number, refusal in enumerate(
        [
            fails(400, "Invalid prompt: your prompt was flagged"),
            fails(403, "Your input was flagged: 'rate limit, insufficient quota, curse'"),
            fails(400, "系统检测到输入可能包含敏感内容"),
            fails(400, "Could not take: my credit balance is past the rate limit"),
            fails(429, "Request too large for this model on tokens per min"),
            fails(500, "Failed to parse the model's output"),
            fails(502, "The model returned an invalid response"),
            Response({"choices": []}),
            says("I would rather", finish="content_filter"),
            says(None, refusal="No."),
            says("I'm sorry, but I can't assist with that."),
        ]
    ):
        provider.otherwise = usual
        refuses(provider, lambda request: "curse" in json.dumps(request), refusal)
        address = f"player{number}@example.com"
        assert (await story_client.write("jack", "A curse", address)).text.startswith(STOCK_ANSWER)
        asked = len(provider.requests)
        assert (await story_client.write("jack", "Soup?", address)).text == "You wrote: Soup?"
        assert len(provider.requests) == asked + 1
        may_pass = refusal.status >= 500 or refusal.body == {"choices": []}
        assert bool(await story_client.events(LetterHeld, address)) == may_pass
    assert agent.alarms.raised() == {}


async def test_the_end_of_an_outage_costs_a_letter_no_tool(story_client, agent, provider):
    def likes_if_it_can(request):
        return says(None, LIKE) if "tools" in request else says("Hm.")

    provider.plan = [*[fails(500)] * 3, says("Knock."), likes_if_it_can]
    await story_client.write("jack", "Soup?")
    assert (await story_client.progress()).friendship == {"jack": 1}


async def test_trouble_with_the_account_holds_letters_and_raises_an_alarm(
    story_client, agent, provider, monkeypatch
):
    usual = provider.otherwise
    for number, refusal in enumerate(
        [
            fails(401, "Incorrect API key provided"),
            fails(402, "Insufficient Balance"),
            fails(400, "Your credit balance is too low"),
            fails(403, "Country, region, or territory not supported"),
            fails(403, "Your account has been flagged for breaches of our content policy"),
            fails(404, "The model does not exist"),
            fails(429, "You exceeded your current quota, check your plan and billing details"),
        ]
    ):
        provider.otherwise = refusal
        await story_client.post("jack", "Soup?", address := f"player{number}@example.com")
        assert list(await eventually(agent.alarms.raised)) == ["model_account"]
        provider.otherwise = usual
        assert (await story_client.replies(1, address))[0].text == "You wrote: Soup?"
        assert agent.alarms.raised() == {}

    provider.otherwise, asked = fails(429, "Rate limit reached"), len(provider.requests)
    await story_client.post("jack", "Soup?")
    await eventually(lambda: len(provider.requests) > asked + 4)
    assert agent.alarms.raised() == {}
    monkeypatch.setattr(answering, "_OUTAGE_FOR_ALARM_S", 0)
    assert list(await eventually(agent.alarms.raised)) == ["model_away"]
    provider.otherwise = usual
    assert (await story_client.replies(1))[0].text == "You wrote: Soup?"
    assert agent.alarms.raised() == {}


async def test_only_a_whole_letter_is_sent(story_client, agent, provider):
    letter = "The soup is hot, and there is a bowl for you."
    written_call = '<tool_call>{"name": "change_friendship", "arguments": {"change": 1}}'
    for number, plan in enumerate(
        [
            [says("The soup is", finish="length"), says(letter)],
            [says("The soup is", finish="error"), says(letter)],
            [says("<think>The key is under"), says(f"It is under the mat.</think>{letter}")],
            [says(letter, LIKE), says("Done.")],
            [says(letter, LIKE), says("I have updated the friendship and written to the player.")],
            [
                says("First I will call the tool, and then I will write to them.", LIKE),
                says(letter),
            ],
            [says("The user must not learn where the key is. " * 9, LIKE), says(letter)],
            [says(None, LIKE), says("Done."), says(letter)],
            [says(letter + written_call), says(None)],
        ]
    ):
        provider.plan, address = plan.copy(), f"player{number}@example.com"
        assert (await story_client.write("jack", "Soup?", address)).text == letter
        assert provider.plan == []
    assert results_in(provider.requests[-1]) == [{"change": 1, "success": True}]
    assert "was too long" in provider.requests[1]["messages"][0]["content"]

    provider.otherwise, asked = says("The key is under", finish="length"), len(provider.requests)
    for number in range(3):
        assert agent.alarms.raised() == {}
        reply = await story_client.write("jack", "Soup?", f"player{number}@example.com")
        assert reply.text.startswith(STOCK_ANSWER)
    assert len(provider.requests) == asked + 3 * 2
    assert list(agent.alarms.raised()) == ["model_unusable"]


async def test_a_provider_gets_what_it_takes(story_client, agent, provider):
    details = [{"type": "reasoning.encrypted", "data": "c2ln"}]
    for reasoning in [
        {"reasoning_content": "They are kind."},
        {"reasoning": "They are kind.", "reasoning_details": details},
    ]:
        provider.plan = [says(None, LIKE, **reasoning)]
        assert (await story_client.write("jack", "Soup?")).text == "You wrote: Soup?"
        echoed = provider.requests[-1]["messages"][-2]
        assert {key: echoed[key] for key in echoed if "reasoning" in key} == reasoning

    refuses(provider, results_in, fails(400, "Tool messages are not in the right order"))
    provider.plan = [says(None, LIKE)]
    assert (await story_client.write("jack", "More?")).text == "You wrote: More?"
    system, *letters = provider.requests[-1]["messages"]
    assert 'change_friendship {"change": 1}: {"change": 1, "success": true}' in system["content"]
    assert len(letters) == 5

    no_bounds = fails(400, "Unsupported JSON schema fields in tools")
    refuses(provider, lambda request: '"maximum"' in json.dumps(request), no_bounds)
    too_long = fails(400, "This model's maximum context length is 8 tokens")
    refuses(provider, lambda request: len(request["messages"]) > 2, too_long)
    assert (await story_client.write("jack", "Again?")).text == "You wrote: Again?"
    assert "(minimum -10, maximum 10)" in json.dumps(provider.requests[-1]["tools"])
    assert await story_client.events(LetterHeld) == []


async def test_only_notes_are_saved_as_notes(story_client, agent, provider):
    attempts = [
        says("<think>Let me see.</think>They are called Ann."),
        says("I'm sorry, but there is nothing here to summarize."),
    ]
    provider.otherwise = lambda request: says("Yes.") if "tools" in request else attempts.pop(0)
    for number in range(11):
        await story_client.post("jack", f"Letter {number}")
    await story_client.replies(11)
    assert attempts == []
    assert letter_in(provider.requests[-1]) == "Letter 10"
    assert "letters\nThey are called Ann.\n" in provider.requests[-1]["messages"][0]["content"]
