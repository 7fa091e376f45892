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
#define BRIDGE_PROTOCOL 2

typedef enum {
    WAIT_WORLD,
    WAIT_DIALOG,
    WAIT_MENU,
    WAIT_BATTLE,
    WAIT_STATUS_SCREEN,
    WAIT_PLAYING, /* a scene or a battle goes on by itself, and has done so for long */
    WAIT_FINISHED
} Wait;

typedef enum {
    MENU_NONE,
    MENU_LIST,
    MENU_ITEMS,
    MENU_SPELLS,
    MENU_ITEM_TARGET,
    MENU_EQUIP_TARGET,
    MENU_SPELL_TARGET,
    MENU_ENEMY_TARGET,
    MENU_ALLY_TARGET,
    MENU_STATUS
} MenuSource;

typedef struct {
    MenuSource source;
    LPCMENUITEM items; /* MENU_LIST */
    int count;
    WORD item_flags; /* MENU_ITEMS: the ones that can be picked */
    WORD role;       /* MENU_SPELLS: whose */
    int cursor;      /* MENU_SPELL_TARGET, which highlights no text */
} Menu;

typedef struct {
    int x, y;
} Point;

/* What a script may come to, by any of its first branches. */
typedef struct {
    WORD scene; /* that it changes to, or 0 */
    WORD moved; /* the event that it moves, or 0 */
    bool is_read, speaks, chases, quiet;
} Outline;

typedef struct {
    WORD portrait;
    bool in_speech;    /* the last line's speaker is still on the screen */
    bool found_target; /* the party faced what an item's script looked for */
    bool reached_ending;
} Trace;

typedef struct {
    int scripts, applications; /* under way: all of them, and those of items and spells */
    unsigned disturbances;     /* counts lines, choices and battles */
    WORD picked;               /* from the menu of items or spells, outside battle */
    bool picked_spell;
} Running;

typedef WORD (*ScriptRunner)(WORD entry, WORD subject);

/* news.c */
extern Json bridge_news;
Json *news_begin(const char *type);
void news_end(void);

/* outline.c */
const SCRIPTENTRY *script_row(int address);
const Outline *script_outline(WORD entry, bool habit);

/* trace.c */
extern Trace trace;
void trace_start(void);
void trace_end_script(void);

/* running.c */
extern Running running;
WORD run_and_tell(ScriptRunner run, WORD entry, WORD subject);

/* descriptions.c */
void description_report(Json *json, const char *key, WORD id);
void descriptions_report(Json *json);

/* lockstep.c */
extern bool bridge_active;
void lockstep_stop(Wait wait);
void lockstep_poll(void);
void lockstep_delay(unsigned duration_ms);
void lockstep_progress(void);
void lockstep_unsettle(void);

/* menus.c */
extern Menu field_menu;
extern LPCWSTR highlighted_text, confirmed_text;
bool battle_awaits_orders(void);
Menu menu_on_screen(void);
void menu_follow_key(DWORD key);
void menu_report(Json *json, const Menu *menu);

/* world.c */
Point party_position(void);
void report_point(Json *json, const char *key, Point point);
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

/* checkpoint.c */
void checkpoint_write(void);
void checkpoint_begin_restoring(void);
void checkpoint_empty_new_game(void);
void checkpoint_finish_restoring(void);

/* capture.c */
void capture_digest(Json *json);
uint64_t capture_progress(void);
void capture_screen(Json *json);

#endif
