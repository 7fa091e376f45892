/* The game's clock. It moves only when the game waits, so a run does not depend on the machine.
 * Fast-forward decides whether such a wait also takes real time. */
#ifndef WULIN_CLOCK_H
#define WULIN_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

uint64_t clock_real_ms(void);
uint64_t clock_game_ms(void);
void clock_set(uint64_t now_ms);
void clock_pass(uint32_t duration_ms);
void clock_set_fast(bool fast);
bool clock_is_fast(void);

#endif
