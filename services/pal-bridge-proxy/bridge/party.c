/* Reports the party, its belongings and its enemies. */
#include "bridge.h"

WORD party_role(int member) { return gpGlobals->rgParty[member].wPlayerRole; }

WORD spell_cost(WORD spell) {
    WORD row = gpGlobals->g.rgObject[spell].magic.wMagicNumber;
    return row < gpGlobals->g.nMagic ? gpGlobals->g.lprgMagic[row].wCostMP : 0;
}

void report_object(Json *json, WORD id) {
    json_int(json, "id", id);
    json_text(json, "name", PAL_UnescapeText(PAL_GetWord(id)));
}

static void report_statuses(Json *json, const WORD rounds_left[kStatusAll]) {
    static const char *const NAMES[kStatusAll] = {
        "confused", "paralysed", "asleep", "silenced",     "puppet",
        "brave",    "protected", "hasted", "double_attack",
    };
    json_open(json, "statuses", '[');
    for (int i = 0; i < kStatusAll; i++)
        if (rounds_left[i]) json_word(json, NULL, NAMES[i]);
    json_close(json, ']');
}

static void report_item(Json *json, WORD id, int count) {
    json_open(json, NULL, '{');
    report_object(json, id);
    json_int(json, "count", count);
    json_int(json, "flags", gpGlobals->g.rgObject[id].item.wFlags);
    json_close(json, '}');
}

static void report_learning(Json *json, WORD role) {
    const PLAYERROLES *roles = &gpGlobals->g.PlayerRoles;
    json_open(json, "spells", '[');
    for (int i = 0; i < MAX_PLAYER_MAGICS; i++) {
        WORD spell = roles->rgwMagic[i][role];
        if (!spell) continue;
        json_open(json, NULL, '{');
        report_object(json, spell);
        json_int(json, "cost", spell_cost(spell));
        json_int(json, "flags", gpGlobals->g.rgObject[spell].magic.wFlags);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void report_member(Json *json, int member) {
    const PLAYERROLES *roles = &gpGlobals->g.PlayerRoles;
    WORD role = party_role(member);
    json_open(json, NULL, '{');
    report_object(json, roles->rgwName[role]);
    json_int(json, "role", role);
    json_int(json, "level", roles->rgwLevel[role]);
    json_int(json, "exp", gpGlobals->Exp.rgPrimaryExp[role].wExp);
    json_int(json, "hp", roles->rgwHP[role]);
    json_int(json, "max_hp", roles->rgwMaxHP[role]);
    json_int(json, "mp", roles->rgwMP[role]);
    json_int(json, "max_mp", roles->rgwMaxMP[role]);
    json_int(json, "attack", PAL_GetPlayerAttackStrength(role));
    json_int(json, "magic", PAL_GetPlayerMagicStrength(role));
    json_int(json, "defence", PAL_GetPlayerDefense(role));
    json_int(json, "speed", PAL_GetPlayerDexterity(role));
    json_int(json, "luck", PAL_GetPlayerFleeRate(role));
    report_statuses(json, gpGlobals->rgPlayerStatus[role]);
    json_open(json, "poisons", '[');
    for (int i = 0; i < MAX_POISONS; i++) {
        WORD poison = gpGlobals->rgPoisonStatus[i][member].wPoisonID;
        if (poison) json_text(json, NULL, PAL_UnescapeText(PAL_GetWord(poison)));
    }
    json_close(json, ']');
    report_learning(json, role);
    json_open(json, "equipment", '[');
    for (int i = 0; i < MAX_PLAYER_EQUIPMENTS; i++)
        if (roles->rgwEquipment[i][role]) report_item(json, roles->rgwEquipment[i][role], 1);
    json_close(json, ']');
    json_close(json, '}');
}

void party_report(Json *json) {
    json_int(json, "cash", gpGlobals->dwCash);
    json_open(json, "party", '[');
    for (int i = 0; i <= gpGlobals->wMaxPartyMemberIndex; i++) report_member(json, i);
    json_close(json, ']');
    json_open(json, "inventory", '[');
    for (int i = 0; i < MAX_INVENTORY && gpGlobals->rgInventory[i].wItem; i++) {
        const INVENTORY *row = &gpGlobals->rgInventory[i];
        if (row->nAmount) report_item(json, row->wItem, row->nAmount);
    }
    json_close(json, ']');
}

void battle_report(Json *json) {
    json_open(json, "battle", '{');
    json_bool(json, "boss", g_Battle.fIsBoss);
    json_flag(json, "hidden", g_Battle.iHidingTime != 0);
    json_int(json, "turn", g_Battle.UI.wCurPlayerIndex);
    json_open(json, "enemies", '[');
    for (int i = 0; i <= g_Battle.wMaxEnemyIndex && i < MAX_ENEMIES_IN_TEAM; i++) {
        const BATTLEENEMY *enemy = &g_Battle.rgEnemy[i];
        if (!enemy->wObjectID) continue;
        json_open(json, NULL, '{');
        report_object(json, enemy->wObjectID);
        json_int(json, "slot", i);
        json_int(json, "hp", (SHORT)enemy->e.wHealth);
        report_statuses(json, enemy->rgwStatus);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}
