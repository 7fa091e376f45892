/* Reports the scene: where the party stands, the events around it, and where it can walk. */
#include "bridge.h"

enum { STEP_X = 16, STEP_Y = 8, MAP_PIXELS = 2048, SCAN_ROWS = 64 };
enum { OP_END = 0, OP_CHANGE_SCENE = 0x59 };

static int party_x(void) { return PAL_X(gpGlobals->viewport) + PAL_X(gpGlobals->partyoffset); }
static int party_y(void) { return PAL_Y(gpGlobals->viewport) + PAL_Y(gpGlobals->partyoffset); }
static const SCENE *scene(void) { return &gpGlobals->g.rgScene[gpGlobals->wNumScene - 1]; }

bool world_is_loaded(void) {
    return gpGlobals->wNumScene > 0 && gpGlobals->wNumScene < MAX_SCENES && PAL_GetCurrentMap();
}

bool world_has_event(WORD id) {
    return world_is_loaded() && id > scene()[0].wEventObjectIndex &&
           id <= scene()[1].wEventObjectIndex && id <= gpGlobals->g.nEventObject;
}

static WORD operation(int row) {
    bool exists = row > 0 && row < gpGlobals->g.nScriptEntry;
    return exists ? gpGlobals->g.lprgScriptEntry[row].wOperation : OP_END;
}

static bool changes_scene(WORD script) {
    for (int row = script; row < script + SCAN_ROWS && operation(row) != OP_END; row++)
        if (operation(row) == OP_CHANGE_SCENE) return true;
    return false;
}

static bool is_blocked(int x, int y, BOOL by_events) {
    return PAL_CheckObstacleWithRange(PAL_XY(x, y), by_events, 0, TRUE);
}

static void report_point(Json *json, int x, int y) {
    json_open(json, NULL, '[');
    json_int(json, NULL, x);
    json_int(json, NULL, y);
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
            if (is_on_lattice(x, y) && is_blocked(x, y, TRUE)) report_point(json, x, y);
    json_close(json, ']');
}

static void report_event(Json *json, WORD id) {
    const EVENTOBJECT *event = &gpGlobals->g.lprgEventObject[id - 1];
    if (event->sState <= 0) return;
    json_open(json, NULL, '{');
    json_int(json, "id", id);
    json_int(json, "x", event->x);
    json_int(json, "y", event->y);
    json_int(json, "trigger", event->wTriggerMode);
    json_bool(json, "scripted", operation(event->wTriggerScript) != OP_END);
    json_bool(json, "leaves", changes_scene(event->wTriggerScript));
    json_bool(json, "drawn", event->wSpriteNum != 0);
    json_bool(json, "walks", event->wSpriteNum != 0 && event->nSpriteFrames != 0);
    json_bool(json, "vanished", event->sVanishTime != 0);
    if (event->sState >= kObjStateBlocker) report_body(json, event);
    json_close(json, '}');
}

void world_report(Json *json) {
    json_open(json, "world", '{');
    json_int(json, "scene", gpGlobals->wNumScene);
    json_int(json, "map", scene()->wMapNum);
    json_int(json, "x", party_x());
    json_int(json, "y", party_y());
    json_int(json, "facing", gpGlobals->wPartyDirection % 4);
    json_open(json, "events", '[');
    for (WORD id = scene()->wEventObjectIndex + 1; world_has_event(id); id++)
        report_event(json, id);
    json_close(json, ']');
    json_close(json, '}');
}

void world_report_grid(Json *json) {
    json_open(json, "open", '[');
    if (world_is_loaded())
        for (int y = first_line(0, party_y(), STEP_Y); y < MAP_PIXELS; y += STEP_Y)
            for (int x = first_line(0, party_x(), STEP_X); x < MAP_PIXELS; x += STEP_X)
                if (is_on_lattice(x, y) && !is_blocked(x, y, FALSE)) report_point(json, x, y);
    json_close(json, ']');
}
