#include "clock.h"

#include <stdatomic.h>
#include <time.h>

/* Further behind than this, the game was waiting for its player, and must not race to catch up. */
enum { MAX_LAG_MS = 50 };

static _Atomic uint64_t game_ms; /* the audio thread reads it too */
static uint64_t due_real_ms;
static bool fast_forward = true;

uint64_t clock_real_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

uint64_t clock_game_ms(void) { return game_ms; }

void clock_set(uint64_t now_ms) { game_ms = now_ms; }

void clock_pass(uint32_t duration_ms) {
    game_ms += duration_ms;
    if (fast_forward) return;
    uint64_t now_ms = clock_real_ms();
    if (now_ms > due_real_ms + MAX_LAG_MS) due_real_ms = now_ms;
    due_real_ms += duration_ms;
    if (due_real_ms <= now_ms) return;
    uint64_t left_ms = due_real_ms - now_ms;
    struct timespec pause = {(time_t)(left_ms / 1000), (long)(left_ms % 1000) * 1000000};
    nanosleep(&pause, NULL);
}

void clock_set_fast(bool fast) { fast_forward = fast; }

bool clock_is_fast(void) { return fast_forward; }
