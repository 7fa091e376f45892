/* The hooks. Without WULIN_BRIDGE_SOCKET they change nothing, and the game is played by hand. */
#include "bridge.h"

#include <pthread.h>

#include "clock.h"

static pthread_t game_thread;

__attribute__((constructor)) static void note_game_thread(void) { game_thread = pthread_self(); }

/* Time and chance */

time_t WULIN_HOOK(time)(time_t *result) {
    /* The engine seeds its random numbers with the time. */
    const char *seed = getenv("WULIN_BRIDGE_SEED");
    if (!bridge_active || !seed) return WULIN_REAL(time)(result);
    time_t now = (time_t)strtoul(seed, NULL, 10);
    if (result) *result = now;
    return now;
}

#if SDL_VERSION_ATLEAST(3, 0, 0)
typedef Uint64 Ticks;
#else
typedef Uint32 Ticks;
#endif

Ticks WULIN_HOOK(SDL_GetTicks)(void) {
    return bridge_active ? (Ticks)clock_game_ms() : WULIN_REAL(SDL_GetTicks)();
}

Uint64 WULIN_HOOK(SDL_GetPerformanceCounter)(void) {
    if (!bridge_active) return WULIN_REAL(SDL_GetPerformanceCounter)();
    lockstep_progress(); /* only a film reads this clock */
    return clock_game_ms() * (SDL_GetPerformanceFrequency() / 1000);
}

void WULIN_HOOK(SDL_Delay)(Uint32 duration_ms) {
    if (bridge_active && pthread_equal(pthread_self(), game_thread)) {
        clock_pass(duration_ms);
    } else {
        WULIN_REAL(SDL_Delay)(duration_ms);
    }
}

/* Waits */

void WULIN_HOOK(UTIL_Delay)(unsigned duration_ms) {
    (bridge_active ? lockstep_delay : WULIN_REAL(UTIL_Delay))(duration_ms);
}

VOID WULIN_HOOK(PAL_ProcessEvent)(VOID) {
    (bridge_active ? lockstep_poll : WULIN_REAL(PAL_ProcessEvent))();
}

VOID WULIN_HOOK(PAL_UpdateParty)(VOID) {
    running.picked = 0;
    checkpoint_finish_restoring();
    if (bridge_active) lockstep_stop(WAIT_WORLD);
    WULIN_REAL(PAL_UpdateParty)();
}

/* Claiming to have played the opening videos also skips the logo and the splash screen. */
BOOL WULIN_HOOK(PAL_PlayAVI)(const char *path) {
    return bridge_active || WULIN_REAL(PAL_PlayAVI)(path);
}

/* Menus */

static Menu enter(Menu menu) {
    Menu outer = field_menu;
    field_menu = menu;
    lockstep_unsettle();
    return outer;
}

WORD WULIN_HOOK(PAL_ReadMenu)(LPITEMCHANGED_CALLBACK changed, LPCMENUITEM items, INT count,
                              WORD first, BYTE colour) {
    Menu outer = enter((Menu){.source = MENU_LIST, .items = items, .count = count});
    running.disturbances++;
    WORD chosen = WULIN_REAL(PAL_ReadMenu)(changed, items, count, first, colour);
    enter(outer);
    return chosen;
}

WORD WULIN_HOOK(PAL_ItemSelectMenu)(LPITEMCHANGED_CALLBACK changed, WORD flags) {
    Menu outer = enter((Menu){.source = MENU_ITEMS, .item_flags = flags});
    WORD chosen = WULIN_REAL(PAL_ItemSelectMenu)(changed, flags);
    running.picked = chosen;
    running.picked_spell = false;
    enter(outer);
    return chosen;
}

WORD WULIN_HOOK(PAL_ItemUseMenu)(WORD item) {
    Menu outer = enter((Menu){.source = MENU_ITEM_TARGET});
    WORD chosen = WULIN_REAL(PAL_ItemUseMenu)(item);
    enter(outer);
    return chosen;
}

VOID WULIN_HOOK(PAL_EquipItemMenu)(WORD item) {
    Menu outer = enter((Menu){.source = MENU_EQUIP_TARGET});
    WULIN_REAL(PAL_EquipItemMenu)(item);
    enter(outer);
}

WORD WULIN_HOOK(PAL_MagicSelectionMenu)(WORD role, BOOL in_battle, WORD first) {
    enter((Menu){.source = MENU_SPELLS, .role = role});
    WORD spell = WULIN_REAL(PAL_MagicSelectionMenu)(role, in_battle, first);
    running.picked = spell;
    running.picked_spell = true;
    /* The caller picks the target in a loop of its own, and always comes back here after it. */
    bool aimed = spell && !(gpGlobals->g.rgObject[spell].magic.wFlags & kMagicFlagApplyToAll);
    enter((Menu){.source = aimed ? MENU_SPELL_TARGET : MENU_NONE});
    return spell;
}

/* Most menus keep their cursor to themselves, but all draw its text in a colour of its own. */
VOID WULIN_HOOK(PAL_DrawText)(LPCWSTR text, PAL_POS at, BYTE colour, BOOL shadow, BOOL update,
                              BOOL small) {
    int shade = colour - MENUITEM_COLOR_SELECTED_FIRST;
    if ((shade >= 0 && shade < MENUITEM_COLOR_SELECTED_TOTALNUM) ||
        colour == MENUITEM_COLOR_SELECTED_INACTIVE)
        highlighted_text = text;
    if (colour == MENUITEM_COLOR_CONFIRMED) confirmed_text = text;
    lockstep_progress();
    WULIN_REAL(PAL_DrawText)(text, at, colour, shadow, update, small);
}

/* News */

VOID WULIN_HOOK(PAL_ShowDialogText)(LPCWSTR text) {
    int row = g_TextLib.nCurrentDialogLine;
    BYTE place = g_TextLib.bDialogPosition;
    bool centred = place == kDialogCenter || place == kDialogCenterWindow;
    running.disturbances++;
    lockstep_progress();
    /* Told afterwards: a line that opens a new page first waits for the old one to be read. */
    WULIN_REAL(PAL_ShowDialogText)(text);
    Json *news = news_begin("line");
    json_text(news, "text", text);
    json_int(news, "row", row);
    json_bool(news, "centred", centred);
    json_flag(news, "continues", trace.in_speech);
    if (trace.portrait && !centred) json_int(news, "portrait", trace.portrait);
    news_end();
    trace.in_speech = true;
}

WORD WULIN_HOOK(PAL_RunTriggerScript)(WORD entry, WORD subject) {
    Menu outer = enter((Menu){.source = MENU_NONE});
    WORD next = run_and_tell(WULIN_REAL(PAL_RunTriggerScript), entry, subject);
    enter(outer);
    return next;
}

BATTLERESULT WULIN_HOOK(PAL_StartBattle)(WORD team, BOOL boss) {
    running.disturbances++;
    BATTLERESULT result = WULIN_REAL(PAL_StartBattle)(team, boss);
    Json *news = news_begin("fought");
    json_int(news, "team", team);
    json_word(news, "result",
              result == kBattleResultWon     ? "won"
              : result == kBattleResultLost  ? "lost"
              : result == kBattleResultFleed ? "fled"
                                             : "ended");
    json_int(news, "exp", g_Battle.iExpGained);
    json_int(news, "cash", g_Battle.iCashGained);
    news_end();
    return result;
}

VOID WULIN_HOOK(PAL_ReloadInNextTick)(INT slot) {
    json_int(news_begin("loaded"), "slot", slot);
    news_end();
    WULIN_REAL(PAL_ReloadInNextTick)(slot);
    checkpoint_empty_new_game();
}

VOID WULIN_HOOK(PAL_SaveGame)(int slot, WORD times_saved) {
    WULIN_REAL(PAL_SaveGame)(slot, times_saved);
    json_int(news_begin("saved"), "slot", slot);
    news_end();
}
