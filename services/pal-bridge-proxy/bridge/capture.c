/* The game's state as a digest, and its screen as bytes. */
#include "bridge.h"

#include "clock.h"

enum { WIDTH = 320, HEIGHT = 200, COLOURS = 256 };

static const uint64_t EMPTY_HASH = 0xCBF29CE484222325u;

/* FNV-1a over 16-bit words, which is what all of the engine's tables are made of. */
static void mix(uint64_t *hash, const void *table, size_t size_bytes) {
    const WORD *words = table;
    for (size_t i = 0; i < size_bytes / sizeof *words; i++)
        *hash = (*hash ^ words[i]) * 0x100000001B3u;
}

static void mix_number(uint64_t *hash, uint64_t number) {
    WORD words[] = {(WORD)number, (WORD)(number >> 16), (WORD)(number >> 32)};
    mix(hash, words, sizeof words);
}

static void mix_world(uint64_t *hash) {
    const GLOBALVARS *game = gpGlobals;
    /* Objects past the end of the data's table hold whatever was on the stack. */
    size_t objects = (size_t)PAL_MKFGetChunkSize(2, game->f.fpSSS) /
                     (gConfig.fIsWIN95 ? sizeof(OBJECT) : sizeof(OBJECT_DOS));
    mix(hash, game->g.rgObject, (objects < MAX_OBJECTS ? objects : MAX_OBJECTS) * sizeof(OBJECT));
    mix(hash, game->g.lprgEventObject, (size_t)game->g.nEventObject * sizeof(EVENTOBJECT));
    mix(hash, game->g.rgScene, sizeof game->g.rgScene);
    mix(hash, &game->g.PlayerRoles, sizeof game->g.PlayerRoles);
    mix(hash, &game->Exp, sizeof game->Exp);
    mix(hash, game->rgInventory, sizeof game->rgInventory);
    mix(hash, game->rgParty, sizeof game->rgParty);
    mix(hash, game->rgPlayerStatus, sizeof game->rgPlayerStatus);
    mix(hash, game->rgPoisonStatus, sizeof game->rgPoisonStatus);
    mix_number(hash, game->wNumScene);
    mix_number(hash, game->viewport);
    mix_number(hash, game->wPartyDirection);
    mix_number(hash, game->dwCash);
}

static void mix_enemies(uint64_t *hash) {
    for (int i = 0; gpGlobals->fInBattle && i < MAX_ENEMIES_IN_TEAM; i++) {
        mix(hash, &g_Battle.rgEnemy[i].e, sizeof g_Battle.rgEnemy[i].e);
        mix(hash, g_Battle.rgEnemy[i].rgwStatus, sizeof g_Battle.rgEnemy[i].rgwStatus);
    }
}

/* Only what lasts: nothing in it changes because time passes, or because someone turns round. */
uint64_t capture_progress(void) {
    const GLOBALVARS *game = gpGlobals;
    uint64_t hash = EMPTY_HASH;
    for (int i = 0; i < game->g.nEventObject; i++) {
        const EVENTOBJECT *event = &game->g.lprgEventObject[i];
        WORD lasting[] = {(WORD)abs(event->sState), event->wTriggerScript, event->wTriggerMode};
        mix(&hash, lasting, sizeof lasting);
        if (!event->wAutoScript) mix_number(&hash, PAL_XY(event->x, event->y));
    }
    mix(&hash, &game->g.PlayerRoles, sizeof game->g.PlayerRoles);
    mix(&hash, game->rgInventory, sizeof game->rgInventory);
    mix(&hash, game->rgPlayerStatus, sizeof game->rgPlayerStatus);
    mix(&hash, game->rgPoisonStatus, sizeof game->rgPoisonStatus);
    mix_number(&hash, game->wNumScene);
    mix_number(&hash, PAL_XY(party_position().x, party_position().y));
    mix_number(&hash, game->dwCash);
    for (int i = 0; game->fInBattle && i < MAX_ENEMIES_IN_TEAM; i++)
        mix_number(&hash, g_Battle.rgEnemy[i].e.wHealth);
    return hash;
}

void capture_digest(Json *json) {
    uint64_t hash = EMPTY_HASH;
    char digits[17];
    mix_number(&hash, clock_game_ms());
    if (world_is_loaded()) mix_world(&hash);
    mix_enemies(&hash);
    snprintf(digits, sizeof digits, "%016llx", (unsigned long long)hash);
    json_word(json, "digest", digits);
}

void capture_screen(Json *json) {
    static unsigned char pixels[HEIGHT][WIDTH], palette[COLOURS][3];
    const SDL_Color *colours = VIDEO_GetPalette();
    for (int y = 0; y < HEIGHT; y++)
        memcpy(pixels[y], (const unsigned char *)gpScreen->pixels + y * gpScreen->pitch, WIDTH);
    for (int i = 0; i < COLOURS; i++) {
        palette[i][0] = colours[i].r;
        palette[i][1] = colours[i].g;
        palette[i][2] = colours[i].b;
    }
    json_int(json, "width", WIDTH);
    json_hex(json, "pixels", (const unsigned char *)pixels, sizeof pixels);
    json_hex(json, "palette", (const unsigned char *)palette, sizeof palette);
}
