/* Writes the game to a file, and goes on from that file in another engine.
 *
 * The engine's own save will not do: loading one forgets statuses, runs the scene's opening script
 * again and fades the screen. A checkpoint is taken only while the party can walk, when no script,
 * menu or battle has state on the stack. */
#include "bridge.h"

#include <stddef.h>

#include "clock.h"

enum { SCREEN_HEIGHT = 200, COLOURS = 256 };

static const char FILE_NAME[] = "checkpoint.bin";

typedef struct {
    FILE *file;
    bool writing, ok;
} Transfer;

static bool restoring;
static uint64_t clock_ms;
static SDL_Color palette[COLOURS];

static void pass(Transfer *transfer, void *table, size_t size_bytes) {
    size_t done = transfer->writing ? fwrite(table, 1, size_bytes, transfer->file)
                                    : fread(table, 1, size_bytes, transfer->file);
    if (done != size_bytes) transfer->ok = false;
}

/* One list for both directions. It holds no pointer, and all else is read from the data files. */
static bool transfer_game(bool writing) {
    Transfer transfer = {fopen(FILE_NAME, writing ? "wb" : "rb"), writing, true};
    if (!transfer.file) return false;
    GAMEDATA *data = &gpGlobals->g;
    size_t first = offsetof(GLOBALVARS, iCurMainMenuItem), end = offsetof(GLOBALVARS, lpObjectDesc);
    pass(&transfer, (char *)gpGlobals + first, end - first);
    pass(&transfer, &gpGlobals->dwFrameNum, sizeof gpGlobals->dwFrameNum);
    pass(&transfer, data->lprgEventObject, (size_t)data->nEventObject * sizeof(EVENTOBJECT));
    pass(&transfer, data->lprgMagic, (size_t)data->nMagic * sizeof(MAGIC));
    pass(&transfer, data->rgScene, sizeof data->rgScene);
    pass(&transfer, data->rgObject, sizeof data->rgObject);
    pass(&transfer, &data->PlayerRoles, sizeof data->PlayerRoles);
    for (int i = 0; i < MAX_PLAYERS_IN_PARTY; i++)
        pass(&transfer, &g_Battle.rgPlayer[i].prevAction, sizeof(BATTLEACTION));
    pass(&transfer, &g_TextLib.iDelayTime, sizeof g_TextLib.iDelayTime);
    pass(&transfer, &clock_ms, sizeof clock_ms);
    pass(&transfer, palette, sizeof palette);
    pass(&transfer, gpScreen->pixels, (size_t)gpScreen->pitch * SCREEN_HEIGHT);
    if (!writing && fgetc(transfer.file) != EOF) transfer.ok = false;
    return fclose(transfer.file) == 0 && transfer.ok;
}

void checkpoint_write(void) {
    clock_ms = clock_game_ms();
    memcpy(palette, VIDEO_GetPalette(), sizeof palette);
    if (!transfer_game(true)) remove(FILE_NAME);
}

/* Restoring begins a new game, to get from the title into the engine's main loop. */
void checkpoint_begin_restoring(void) { restoring = true; }

/* No script of that new game may run: it could wait for a key. */
void checkpoint_empty_new_game(void) {
    if (!restoring) return;
    PAL_LoadResources();
    gpGlobals->fEnteringScene = FALSE;
    memset(gpGlobals->g.lprgEventObject, 0, (size_t)gpGlobals->g.nEventObject * sizeof(EVENTOBJECT));
}

static void read_game(void) {
    if (transfer_game(false)) return;
    fprintf(stderr, "%s is not a checkpoint of this game and this bridge.\n", FILE_NAME);
    exit(1);
}

void checkpoint_finish_restoring(void) {
    if (!restoring) return;
    restoring = false;
    read_game();
    PAL_SetLoadFlags(kLoadScene | kLoadPlayerSprite);
    PAL_LoadResources();
    read_game(); /* loading a scene puts the camera back on the party */
    clock_set(clock_ms);
    VIDEO_SetPalette(palette);
    VIDEO_UpdateScreen(NULL);
    AUDIO_PlayMusic(gpGlobals->wNumMusic, TRUE, 0);
    json_clear(&bridge_news);
}
