/* The words that the game's menus show beneath an item or a spell. */
#include "bridge.h"

#include "opcodes.h"

enum { MOST_ROWS = 32 };

static void report_line(Json *json, LPCWSTR text) { json_text(json, NULL, PAL_UnescapeText(text)); }

/* A translation stands for a whole run of messages. Gives the run's last row. */
static int report_translated(Json *json, int address) {
    int first = script_row(address)->rgwOperand[0], span = 0;
    while (script_row(address + span + 1)->wOperation == OP_SAY &&
           script_row(address + span + 1)->rgwOperand[0] == first + span + 1)
        span++;
    for (int order = 0, message; (message = PAL_GetMsgNum(first, span, order)) >= 0; order++)
        if (message) report_line(json, PAL_GetMsg(message));
    return address + span;
}

/* The Windows 95 edition keeps them in a script, which is read here and not run. */
static void report_script(Json *json, int entry) {
    for (int address = entry; address < entry + MOST_ROWS; address++) {
        const SCRIPTENTRY *row = script_row(address);
        if (row->wOperation == OP_END) return;
        if (row->wOperation != OP_SAY) continue;
        if (gConfig.pszMsgFile) {
            address = report_translated(json, address);
        } else {
            report_line(json, PAL_GetMsg(row->rgwOperand[0]));
        }
    }
}

void description_report(Json *json, const char *key, WORD id) {
    json_open(json, key, '[');
    if (gConfig.fIsWIN95) {
        /* The engine reads this field of a spell too. */
        report_script(json, gpGlobals->g.rgObject[id].item.wScriptDesc);
    } else {
        LPCWSTR text = PAL_GetObjectDesc(gpGlobals->lpObjectDesc, id);
        if (text) report_line(json, text);
    }
    json_close(json, ']');
}

static void report_entry(Json *json, WORD id) {
    if (!id) return;
    json_open(json, NULL, '{');
    json_int(json, "id", id);
    description_report(json, "lines", id);
    json_close(json, '}');
}

void descriptions_report(Json *json) {
    json_open(json, "objects", '[');
    for (int i = 0; world_is_loaded() && i < MAX_INVENTORY; i++)
        report_entry(json, gpGlobals->rgInventory[i].wItem);
    for (int member = 0; world_is_loaded() && member <= gpGlobals->wMaxPartyMemberIndex; member++)
        for (int i = 0; i < MAX_PLAYER_MAGICS; i++)
            report_entry(json, gpGlobals->g.PlayerRoles.rgwMagic[i][party_role(member)]);
    json_close(json, ']');
}
