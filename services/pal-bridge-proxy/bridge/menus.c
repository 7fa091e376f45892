/* Reports the open menu: its options, which of them can be picked, and the cursor. */
#include "bridge.h"

Menu field_menu;
LPCWSTR highlighted_text, confirmed_text;

static const MENUITEM BATTLE_MORE[] = {
    {0, BATTLEUI_LABEL_AUTO, TRUE, 0},   {0, BATTLEUI_LABEL_INVENTORY, TRUE, 0},
    {0, BATTLEUI_LABEL_DEFEND, TRUE, 0}, {0, BATTLEUI_LABEL_FLEE, TRUE, 0},
    {0, BATTLEUI_LABEL_STATUS, TRUE, 0},
};
static const MENUITEM BATTLE_BAG[] = {
    {0, BATTLEUI_LABEL_USEITEM, TRUE, 0},
    {0, BATTLEUI_LABEL_THROWITEM, TRUE, 0},
};

bool battle_awaits_orders(void) {
    return gpGlobals->fInBattle && g_Battle.BattleResult == kBattleResultOnGoing &&
           g_Battle.Phase == kBattlePhaseSelectAction && g_Battle.UI.state != kBattleUIWait;
}

Menu menu_on_screen(void) {
    if (field_menu.source != MENU_NONE || !battle_awaits_orders()) return field_menu;
    if (g_Battle.UI.state == kBattleUISelectTargetEnemy) return (Menu){.source = MENU_ENEMY_TARGET};
    if (g_Battle.UI.state == kBattleUISelectTargetPlayer) return (Menu){.source = MENU_ALLY_TARGET};
    switch (g_Battle.UI.MenuState) {
    case kBattleMenuMagicSelect:
        return (Menu){.source = MENU_SPELLS, .role = party_role(g_Battle.UI.wCurPlayerIndex)};
    case kBattleMenuUseItemSelect:
        return (Menu){.source = MENU_ITEMS, .item_flags = kItemFlagUsable};
    case kBattleMenuThrowItemSelect:
        return (Menu){.source = MENU_ITEMS, .item_flags = kItemFlagThrowable};
    case kBattleMenuMisc: return (Menu){.source = MENU_LIST, .items = BATTLE_MORE, .count = 5};
    case kBattleMenuMiscItemSubMenu:
        return (Menu){.source = MENU_LIST, .items = BATTLE_BAG, .count = 2};
    default: return field_menu;
    }
}

void menu_follow_key(DWORD key) {
    if (field_menu.source != MENU_SPELL_TARGET) return;
    if ((key & (kKeyLeft | kKeyUp)) && field_menu.cursor > 0) field_menu.cursor--;
    if ((key & (kKeyRight | kKeyDown)) && field_menu.cursor < gpGlobals->wMaxPartyMemberIndex)
        field_menu.cursor++;
}

typedef struct {
    Json *json;
    int count, cursor;
    WORD highlighted;
} Listing;

static void offer(Listing *listing, WORD word, bool enabled, int price) {
    if (PAL_GetWord(word) == highlighted_text) {
        listing->cursor = listing->count;
        listing->highlighted = word;
    }
    listing->count++;
    json_open(listing->json, NULL, '{');
    report_object(listing->json, word);
    json_bool(listing->json, "enabled", enabled);
    if (price >= 0) json_int(listing->json, "price", price);
    json_close(listing->json, '}');
}

static void offer_list(Listing *listing, const Menu *menu) {
    for (int i = 0; i < menu->count; i++) {
        LPCMENUITEM item = &menu->items[i];
        /* Only a shop's entries stand for the very word that they show. */
        bool for_sale = item->wValue == item->wNumWord && item->wValue < MAX_OBJECTS;
        offer(listing, item->wNumWord, item->fEnabled,
              for_sale ? gpGlobals->g.rgObject[item->wValue].item.wPrice : -1);
    }
}

static void offer_items(Listing *listing, WORD flags) {
    for (int i = 0; i < MAX_INVENTORY && gpGlobals->rgInventory[i].wItem; i++) {
        const INVENTORY *row = &gpGlobals->rgInventory[i];
        const OBJECT_ITEM *item = &gpGlobals->g.rgObject[row->wItem].item;
        bool left = (SHORT)row->nAmount > (SHORT)row->nAmountInUse;
        offer(listing, row->wItem, left && (item->wFlags & flags),
              flags == kItemFlagSellable ? item->wPrice / 2 : -1);
    }
    listing->cursor = gpGlobals->iCurInvMenuItem > 0 ? gpGlobals->iCurInvMenuItem : 0;
    /* Nothing is described to someone who sells. */
    listing->highlighted =
        flags == kItemFlagSellable ? 0 : gpGlobals->rgInventory[listing->cursor].wItem;
}

static void offer_spells(Listing *listing, WORD role) {
    const PLAYERROLES *roles = &gpGlobals->g.PlayerRoles;
    WORD here = gpGlobals->fInBattle ? kMagicFlagUsableInBattle : kMagicFlagUsableOutsideBattle;
    for (WORD spell = 1; spell < MAX_OBJECTS; spell++) {
        for (int i = 0; i < MAX_PLAYER_MAGICS; i++) {
            if (roles->rgwMagic[i][role] != spell) continue;
            bool fits = gpGlobals->g.rgObject[spell].magic.wFlags & here;
            offer(listing, spell, fits && spell_cost(spell) <= roles->rgwMP[role], -1);
        }
    }
}

static void offer_members(Listing *listing, const Menu *menu) {
    WORD in_hand = gpGlobals->g.rgObject[gpGlobals->wLastUnequippedItem].item.wFlags;
    for (int i = 0; i <= gpGlobals->wMaxPartyMemberIndex; i++) {
        WORD role = party_role(i);
        bool suits = in_hand & (kItemFlagEquipableByPlayerRole_First << role);
        offer(listing, gpGlobals->g.PlayerRoles.rgwName[role],
              menu->source != MENU_EQUIP_TARGET || suits, -1);
    }
    if (menu->source == MENU_SPELL_TARGET) listing->cursor = menu->cursor;
    if (menu->source == MENU_ALLY_TARGET) listing->cursor = g_Battle.UI.iSelectedIndex;
}

/* One page for each member, with nothing to choose. */
static void offer_pages(Listing *listing) {
    int page = 0;
    for (int i = 0; i <= gpGlobals->wMaxPartyMemberIndex; i++) {
        WORD name = gpGlobals->g.PlayerRoles.rgwName[party_role(i)];
        if (PAL_GetWord(name) == confirmed_text) page = i;
        offer(listing, name, false, -1);
    }
    listing->cursor = page;
}

static void offer_enemies(Listing *listing) {
    int cursor = 0;
    for (int i = 0; i <= g_Battle.wMaxEnemyIndex && i < MAX_ENEMIES_IN_TEAM; i++) {
        if (!g_Battle.rgEnemy[i].wObjectID) continue;
        if (i == g_Battle.UI.iSelectedIndex) cursor = listing->count;
        offer(listing, g_Battle.rgEnemy[i].wObjectID, true, -1);
    }
    listing->cursor = cursor;
}

void menu_report(Json *json, const Menu *menu) {
    static const char *const SOURCES[] = {
        "none",         "list",         "items",        "spells",      "item_target",
        "equip_target", "spell_target", "enemy_target", "ally_target", "status",
    };
    Listing listing = {json, 0, 0, 0};
    bool grid = menu->source == MENU_ITEMS || menu->source == MENU_SPELLS;
    json_open(json, "menu", '{');
    json_word(json, "source", SOURCES[menu->source]);
    json_int(json, "item_flags", menu->item_flags);
    json_int(json, "columns", grid ? 32 / gConfig.dwWordLength : 1);
    json_open(json, "options", '[');
    switch (menu->source) {
    case MENU_LIST: offer_list(&listing, menu); break;
    case MENU_ITEMS: offer_items(&listing, menu->item_flags); break;
    case MENU_SPELLS: offer_spells(&listing, menu->role); break;
    case MENU_ENEMY_TARGET: offer_enemies(&listing); break;
    case MENU_STATUS: offer_pages(&listing); break;
    default: offer_members(&listing, menu);
    }
    json_close(json, ']');
    json_int(json, "cursor", listing.cursor > 0 ? listing.cursor : 0);
    if (grid && listing.highlighted) description_report(json, "description", listing.highlighted);
    json_close(json, '}');
}
