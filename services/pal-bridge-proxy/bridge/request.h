/* What one line from the client asks for. */
#ifndef WULIN_REQUEST_H
#define WULIN_REQUEST_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    REQUEST_UNKNOWN,
    REQUEST_TOO_LONG,
    REQUEST_STATUS,
    REQUEST_STATE,
    REQUEST_GRID,
    REQUEST_DIGEST,
    REQUEST_SCREEN,
    REQUEST_DESCRIPTIONS,
    REQUEST_FAST_ON,
    REQUEST_FAST_OFF,
    REQUEST_CHECKPOINT,
    REQUEST_RESTORE,
    REQUEST_INPUT
} Verb;

typedef struct {
    Verb verb;
    uint32_t key; /* the engine's key bit; 0 lets time pass */
} Request;

Request request_parse(const char *line, size_t size);

#endif
