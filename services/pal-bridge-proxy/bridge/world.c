/* Reports the scene: where the party stands, the events around it, and where it can walk. */
#include "bridge.h"

#include "opcodes.h"

enum { STEP_X = 16, STEP_Y = 8, MAP_PIXELS = 2048 };

Point party_position(void) {
    const PARTY *leader = &gpGlobals->rgParty[0];
    Point on_screen = {PAL_X(gpGlobals->partyoffset), PAL_Y(gpGlobals->partyoffset)};
    /* When a script cuts to another part of the scene, only the leader's own place keeps up. */
    if (running.scripts && (leader->x || leader->y)) on_screen = (Point){leader->x, leader->y};
    return (Point){PAL_X(gpGlobals->viewport) + on_screen.x,
                   PAL_Y(gpGlobals->viewport) + on_screen.y};
}

static int party_x(void) { return party_position().x; }
static int party_y(void) { return party_position().y; }
static const SCENE *scene(void) { return &gpGlobals->g.rgScene[gpGlobals->wNumScene - 1]; }

bool world_is_loaded(void) {
    return gpGlobals->wNumScene > 0 && gpGlobals->wNumScene < MAX_SCENES && PAL_GetCurrentMap();
}

bool world_has_event(WORD id) {
    return world_is_loaded() && id > scene()[0].wEventObjectIndex &&
           id <= scene()[1].wEventObjectIndex && id <= gpGlobals->g.nEventObject;
}

/* A script may name the next scene, and go on talking before its map is loaded. */
static int map_number(void) {
    return gpGlobals->fEnteringScene ? scene()->wMapNum : PAL_GetCurrentMap()->iMapNum;
}

static bool is_blocked(int x, int y, BOOL by_events) {
    return PAL_CheckObstacleWithRange(PAL_XY(x, y), by_events, 0, TRUE);
}

void report_point(Json *json, const char *key, Point point) {
    json_open(json, key, '[');
    json_int(json, NULL, point.x);
    json_int(json, NULL, point.y);
    json_close(json, ']');
}

/* Whether the party could ever stand here, taking whole steps from where it is. */
static bool is_on_lattice(int x, int y) {
    int across = x - party_x(), down = y - party_y();
    return across % STEP_X == 0 && down % STEP_Y == 0 && (across / STEP_X + down / STEP_Y) % 2 == 0;
}

static int first_line(int from, int through, int step) {
    return from + ((through - from) % step + step) % step;
}

/* The points around a blocking event that the engine refuses. */
static void report_body(Json *json, const EVENTOBJECT *event) {
    json_open(json, "blocks", '[');
    int left = first_line(event->x - STEP_X + 1, party_x(), STEP_X);
    int top = first_line(event->y - STEP_Y + 1, party_y(), STEP_Y);
    for (int x = left; x < event->x + STEP_X; x += STEP_X)
        for (int y = top; y < event->y + STEP_Y; y += STEP_Y)
            if (is_on_lattice(x, y) && is_blocked(x, y, TRUE))
                report_point(json, NULL, (Point){x, y});
    json_close(json, ']');
}

static bool moves(const Outline *outline, WORD id) {
    return outline->moved == THIS_EVENT || outline->moved == id;
}

static void report_scripts(Json *json, const EVENTOBJECT *event, WORD id) {
    const Outline *trigger = script_outline(event->wTriggerScript, false);
    const Outline *habit = script_outline(event->wAutoScript, true);
    json_bool(json, "scripted", script_row(event->wTriggerScript)->wOperation != OP_END);
    json_bool(json, "leaves", trigger->scene != 0);
    json_int(json, "script", event->wTriggerScript);
    if (trigger->scene) json_int(json, "destination", trigger->scene);
    json_flag(json, "quiet", trigger->quiet);
    json_flag(json, "yields", moves(trigger, id) && !(trigger->speaks && event->nSpriteFrames));
    json_flag(json, "animated", script_row(event->wAutoScript)->wOperation != OP_END);
    json_flag(json, "roams", moves(habit, id));
    json_flag(json, "chases", habit->chases);
}

static void report_event(Json *json, WORD id) {
    const EVENTOBJECT *event = &gpGlobals->g.lprgEventObject[id - 1];
    if (event->sState <= 0) return;
    json_open(json, NULL, '{');
    json_int(json, "id", id);
    json_int(json, "x", event->x);
    json_int(json, "y", event->y);
    json_int(json, "trigger", event->wTriggerMode);
    report_scripts(json, event, id);
    json_bool(json, "drawn", event->wSpriteNum != 0);
    json_bool(json, "walks", event->wSpriteNum != 0 && event->nSpriteFrames != 0);
    json_bool(json, "vanished", event->sVanishTime != 0);
    if (event->wSpriteNum) json_int(json, "sprite", event->wSpriteNum);
    if (event->wCurrentFrameNum && !event->nSpriteFrames)
        json_int(json, "pose", event->wCurrentFrameNum);
    json_flag(json, "solid", event->sState >= kObjStateBlocker);
    if (event->sState >= kObjStateBlocker) report_body(json, event);
    json_close(json, '}');
}

void world_report(Json *json) {
    json_open(json, "world", '{');
    json_int(json, "scene", gpGlobals->wNumScene);
    json_int(json, "map", map_number());
    json_int(json, "x", party_x());
    json_int(json, "y", party_y());
    json_int(json, "facing", gpGlobals->wPartyDirection % 4);
    report_point(json, "view",
                 (Point){PAL_X(gpGlobals->partyoffset), PAL_Y(gpGlobals->partyoffset)});
    json_flag(json, "night", gpGlobals->fNightPalette);
    json_int(json, "chase_range", gpGlobals->wChaseRange);
    json_int(json, "followers", gpGlobals->nFollower);
    json_open(json, "events", '[');
    for (WORD id = scene()->wEventObjectIndex + 1; world_has_event(id); id++)
        report_event(json, id);
    json_close(json, ']');
    json_close(json, '}');
}

static void report_floor(Json *json) {
    for (int y = first_line(0, party_y(), STEP_Y); y < MAP_PIXELS; y += STEP_Y)
        for (int x = first_line(0, party_x(), STEP_X); x < MAP_PIXELS; x += STEP_X)
            if (is_on_lattice(x, y) && !is_blocked(x, y, FALSE))
                report_point(json, NULL, (Point){x, y});
}

/* The engine's obstacle test knows only the loaded map, so the next one stands in for a moment. */
static void report_next_floor(Json *json) {
    static PALMAP kept;
    FILE *maps = UTIL_OpenRequiredFile("map.mkf"), *tiles = UTIL_OpenRequiredFile("gop.mkf");
    PALMAP *loaded = PAL_GetCurrentMap(), *next = PAL_LoadMap(map_number(), maps, tiles);
    fclose(maps);
    fclose(tiles);
    if (!next) return;
    kept = *loaded;
    *loaded = *next;
    report_floor(json);
    *loaded = kept;
    PAL_FreeMap(next);
}

void world_report_grid(Json *json) {
    json_open(json, "open", '[');
    if (world_is_loaded())
        (map_number() == PAL_GetCurrentMap()->iMapNum ? report_floor : report_next_floor)(json);
    json_close(json, ']');
}
