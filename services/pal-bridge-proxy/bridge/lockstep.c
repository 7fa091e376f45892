/* Stops the game wherever it waits for its player, until the client sends an input. */
#include "bridge.h"

#include <errno.h>

#include "clock.h"
#include "server.h"

enum {
    /* Menus act on a key up to one frame late, and a battle passes by members who cannot act. */
    SETTLE_MS = 130,
    DIALOG_POLL_MS = 100,
    /* Two loops that have no hook are known by how long they sleep between polls. */
    KEY_POLL_MS = 5,
    STATUS_POLL_MS = 1,
    /* The game also stops after this long with nothing happening, or this long whatever happens.
     * Recorded inputs mean the same only while every stop stays where it is. */
    STILL_MS = 8000,
    LONGEST_RUN_MS = 180000,
    /* A loop that polls and never sleeps would freeze a clock that only sleeping moves. */
    POLLS_PER_MS = 1000
};

bool bridge_active;

static uint64_t input_ms, progress_ms, unsettled_ms;
static Json reply;

__attribute__((constructor)) static void start(void) {
    const char *path = getenv("WULIN_BRIDGE_SOCKET");
    if (!path) return;
    if (!server_start(path, getenv("WULIN_BRIDGE_LIFELINE") != NULL)) {
        fprintf(stderr, "The Wulin bridge cannot listen on %s: %s\n", path, strerror(errno));
        exit(1);
    }
    bridge_active = true;
}

static void begin_reply(const char *type) {
    json_clear(&reply);
    json_open(&reply, NULL, '{');
    json_word(&reply, "type", type);
}

static void report_state(Wait wait) {
    static const char *const WAITS[] = {"world", "dialog",  "menu",    "battle",
                                        "menu",  "playing", "finished"};
    begin_reply("state");
    json_int(&reply, "protocol", BRIDGE_PROTOCOL);
    json_word(&reply, "wait", WAITS[wait]);
    json_int(&reply, "clock_ms", (long long)clock_game_ms());
    json_array(&reply, "news", &bridge_news);
    json_flag(&reply, "applying", running.applications > 0);
    if (world_is_loaded()) {
        world_report(&reply);
        party_report(&reply);
    }
    if (gpGlobals->fInBattle) battle_report(&reply);
    if (wait == WAIT_MENU || wait == WAIT_STATUS_SCREEN) {
        Menu menu = wait == WAIT_MENU ? menu_on_screen() : (Menu){.source = MENU_STATUS};
        menu_report(&reply, &menu);
    }
}

static void answer(Verb verb, Wait wait) {
    if (verb == REQUEST_FAST_ON || verb == REQUEST_FAST_OFF)
        clock_set_fast(verb == REQUEST_FAST_ON);
    if (verb == REQUEST_CHECKPOINT && wait == WAIT_WORLD) checkpoint_write();
    if (verb == REQUEST_GRID) {
        begin_reply("grid");
        world_report_grid(&reply);
    } else if (verb == REQUEST_DIGEST) {
        begin_reply("digest");
        capture_digest(&reply);
    } else if (verb == REQUEST_SCREEN) {
        begin_reply("screen");
        capture_screen(&reply);
    } else if (verb == REQUEST_DESCRIPTIONS) {
        begin_reply("descriptions");
        descriptions_report(&reply);
    } else if (verb == REQUEST_UNKNOWN || verb == REQUEST_TOO_LONG) {
        begin_reply("error");
        json_word(&reply, "reason", verb == REQUEST_UNKNOWN ? "unknown_request" : "line_too_long");
    } else {
        report_state(wait);
    }
    json_close(&reply, '}');
    server_reply(&reply);
}

/* Keeps the window alive. What a watcher types is dropped: it would not be on the log. */
static void tend_window(void) {
    PALINPUTSTATE input = g_InputState;
    WULIN_REAL(PAL_ProcessEvent)();
    g_InputState = input;
}

static PALDIRECTION direction_of(DWORD key) {
    switch (key) {
    case kKeyDown: return kDirSouth;
    case kKeyLeft: return kDirWest;
    case kKeyUp: return kDirNorth;
    case kKeyRight: return kDirEast;
    default: return kDirUnknown;
    }
}

/* Our clock sets the pace. SDL 2 is told so through the environment, which SDL 3 lets the engine
 * override; and each menu shows one frame even in fast-forward. */
static void stop_waiting_for_the_display(void) {
#if SDL_VERSION_ATLEAST(3, 0, 0)
    extern SDL_Renderer *gpRenderer;
    SDL_SetRenderVSync(gpRenderer, 0);
#endif
}

void lockstep_stop(Wait wait) {
    static bool has_had_input;
    Request request;
    if (has_had_input) {
        answer(REQUEST_STATE, wait);
    } else {
        stop_waiting_for_the_display();
        trace_start();
    }
    for (;;) {
        if (!server_take(&request)) {
            tend_window();
        } else if (request.verb == REQUEST_INPUT) {
            break;
        } else if (request.verb == REQUEST_RESTORE && !has_had_input) {
            checkpoint_begin_restoring();
            request.key = kKeyMenu; /* at the title, it begins a new game */
            break;
        } else {
            answer(request.verb, wait);
        }
    }
    has_had_input = true;
    if (wait == WAIT_FINISHED) request.key = 0; /* a key at the credits would end the engine */
    json_clear(&bridge_news);
    menu_follow_key(request.key);
    g_InputState.dwKeyPress = request.key;
    g_InputState.dir = direction_of(request.key);
    g_bRenderPaused = clock_is_fast();
    input_ms = progress_ms = unsettled_ms = clock_game_ms();
}

void lockstep_progress(void) { progress_ms = clock_game_ms(); }

void lockstep_unsettle(void) { unsettled_ms = clock_game_ms(); }

static Wait unhooked_wait(bool still, unsigned slept_ms) {
    if (trace.reached_ending) return WAIT_FINISHED;
    if (still && slept_ms == KEY_POLL_MS) return WAIT_DIALOG;
    return still && slept_ms == STATUS_POLL_MS ? WAIT_STATUS_SCREEN : WAIT_PLAYING;
}

static void stop_if_overdue(unsigned slept_ms) {
    static DWORD frame;
    bool round_plays = gpGlobals->fInBattle && g_Battle.BattleResult == kBattleResultOnGoing &&
                       g_Battle.Phase == kBattlePhasePerformAction;
    if (round_plays || frame != gpGlobals->dwFrameNum) lockstep_progress();
    frame = gpGlobals->dwFrameNum;
    uint64_t now_ms = clock_game_ms();
    bool still = now_ms - progress_ms >= STILL_MS;
    if (still || now_ms - input_ms >= LONGEST_RUN_MS) lockstep_stop(unhooked_wait(still, slept_ms));
}

static void keep_alive(void) {
    server_heartbeat();
    g_bRenderPaused = clock_is_fast();
    if (!clock_is_fast()) tend_window();
}

void lockstep_poll(void) {
    static uint64_t polled_ms;
    static unsigned polls;
    polls = polled_ms == clock_game_ms() ? polls + 1 : 0;
    if (polls >= POLLS_PER_MS) clock_pass(1);
    polled_ms = clock_game_ms();
    keep_alive();

    bool in_menu = menu_on_screen().source != MENU_NONE;
    if (!in_menu && !battle_awaits_orders()) {
        lockstep_unsettle();
        stop_if_overdue(0);
    } else if (clock_game_ms() - unsettled_ms >= SETTLE_MS) {
        lockstep_stop(in_menu ? WAIT_MENU : WAIT_BATTLE);
    }
}

void lockstep_delay(unsigned duration_ms) {
    for (unsigned left_ms = duration_ms; left_ms > 0;) {
        unsigned slice_ms = left_ms < DIALOG_POLL_MS ? left_ms : DIALOG_POLL_MS;
        clock_pass(slice_ms);
        keep_alive();
        left_ms -= slice_ms;
    }
    lockstep_unsettle();
    /* Only the dialog's wait for a key sleeps this long. A pop-up is left to time out. */
    if (duration_ms == DIALOG_POLL_MS && g_TextLib.nCurrentDialogLine > 0) {
        lockstep_stop(WAIT_DIALOG);
    } else {
        stop_if_overdue(duration_ms);
    }
}
