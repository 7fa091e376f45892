/* Tells whose script runs, and what came of it. */
#include "bridge.h"

Running running;

static bool is_own_script(WORD id, bool spell, WORD entry) {
    const OBJECT *object = &gpGlobals->g.rgObject[id];
    if (!spell) return entry == object->item.wScriptOnUse || entry == object->item.wScriptOnEquip;
    /* A spell at an enemy does its damage whatever its second script reports. */
    bool decides = !(gpGlobals->fInBattle && (object->magic.wFlags & kMagicFlagUsableToEnemy));
    return entry == object->magic.wScriptOnUse ||
           (decides && entry == object->magic.wScriptOnSuccess);
}

/* The item or spell that a member applies with this script, or 0. */
static WORD applied_with(WORD entry) {
    WORD id = running.picked;
    bool spell = running.picked_spell;
    if (gpGlobals->fInBattle) {
        const BATTLEACTION *action = &g_Battle.rgPlayer[g_Battle.wMovingPlayerIndex].action;
        bool member_acts = g_Battle.Phase == kBattlePhasePerformAction &&
                           g_Battle.iCurAction < MAX_ACTIONQUEUE_ITEMS &&
                           !g_Battle.ActionQueue[g_Battle.iCurAction].fIsEnemy;
        spell = action->ActionType == kBattleActionMagic;
        bool applies = spell || action->ActionType == kBattleActionUseItem;
        id = member_acts && applies ? action->wActionID : 0;
    }
    return id && entry && is_own_script(id, spell, entry) ? id : 0;
}

static WORD run_for_event(ScriptRunner run, WORD entry, WORD id) {
    const EVENTOBJECT before = gpGlobals->g.lprgEventObject[id - 1];
    const Point origin = party_position();
    const WORD scene = gpGlobals->wNumScene;
    const unsigned disturbances = running.disturbances;
    json_int(news_begin("triggered"), "event", id);
    news_end();
    WORD next = run(entry, id);
    Json *news = news_begin("ran");
    json_int(news, "event", id);
    json_int(news, "script", entry);
    report_point(news, "at", (Point){before.x, before.y});
    json_int(news, "scene", scene);
    report_point(news, "origin", origin);
    json_int(news, "to_scene", gpGlobals->wNumScene);
    report_point(news, "to", party_position());
    json_bool(news, "disturbed", running.disturbances != disturbances);
    news_end();
    return next;
}

static WORD run_for_object(ScriptRunner run, WORD entry, WORD subject, WORD id) {
    uint64_t before = capture_progress();
    trace.found_target = false;
    running.applications++;
    WORD next = run(entry, subject);
    running.applications--;
    Json *news = news_begin("applied");
    report_object(news, id);
    /* The engine's mark of failure stays set, even if the script then finds another use. */
    json_bool(news, "worked",
              g_fScriptSuccess || trace.found_target || capture_progress() != before);
    news_end();
    return next;
}

WORD run_and_tell(ScriptRunner run, WORD entry, WORD subject) {
    bool of_event = entry && !gpGlobals->fInBattle && world_has_event(subject) &&
                    gpGlobals->g.lprgEventObject[subject - 1].wTriggerScript == entry;
    WORD object = applied_with(entry);
    running.scripts++;
    WORD next = of_event ? run_for_event(run, entry, subject)
                : object ? run_for_object(run, entry, subject, object)
                         : run(entry, subject);
    running.scripts--;
    trace_end_script();
    if (!g_fScriptSuccess) {
        news_begin("failed");
        news_end();
    }
    return next;
}
