/* What the parts of the bridge that know the engine share. All of it is for the game's thread. */
#ifndef WULIN_BRIDGE_H
#define WULIN_BRIDGE_H

#include "main.h"

#include "json.h"
#include "wulin_hooks.h"

#ifndef PAL_CLASSIC
#error "The bridge needs turn-based battles (PAL_CLASSIC)."
#endif

/* Rises whenever the same inputs could lead to another digest, or a reply changes its shape. */
#define BRIDGE_PROTOCOL 1

typedef enum { WAIT_WORLD, WAIT_DIALOG, WAIT_MENU, WAIT_BATTLE, WAIT_UNKNOWN } Wait;

typedef enum {
    MENU_NONE,
    MENU_LIST,
    MENU_ITEMS,
    MENU_SPELLS,
    MENU_ITEM_TARGET,
    MENU_EQUIP_TARGET,
    MENU_SPELL_TARGET,
    MENU_ENEMY_TARGET,
    MENU_ALLY_TARGET
} MenuSource;

typedef struct {
    MenuSource source;
    LPCMENUITEM items; /* MENU_LIST */
    int count;
    WORD item_flags; /* MENU_ITEMS: the ones that can be picked */
    WORD role;       /* MENU_SPELLS: whose */
    int cursor;      /* MENU_SPELL_TARGET, which highlights no text */
} Menu;

/* lockstep.c */
extern bool bridge_active;
extern Json bridge_news; /* what happened since the last input */
void lockstep_stop(Wait wait);
void lockstep_poll(void);
void lockstep_delay(unsigned duration_ms);
void lockstep_progress(void);
void lockstep_unsettle(void);

/* menus.c */
extern Menu field_menu;
extern LPCWSTR highlighted_text;
bool battle_awaits_orders(void);
Menu menu_on_screen(void);
void menu_follow_key(DWORD key);
void menu_report(Json *json, const Menu *menu);

/* world.c */
bool world_is_loaded(void);
bool world_has_event(WORD id);
void world_report(Json *json);
void world_report_grid(Json *json);

/* party.c */
WORD party_role(int member);
WORD spell_cost(WORD spell);
void report_object(Json *json, WORD id);
void party_report(Json *json);
void battle_report(Json *json);

/* capture.c */
void capture_digest(Json *json);
void capture_screen(Json *json);

#endif
