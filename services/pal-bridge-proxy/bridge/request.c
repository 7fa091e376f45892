#include "request.h"

#include <stdbool.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct {
    const char *line;
    Verb verb;
} VERBS[] = {
    {"status", REQUEST_STATUS},
    {"state", REQUEST_STATE},
    {"grid", REQUEST_GRID},
    {"digest", REQUEST_DIGEST},
    {"screen", REQUEST_SCREEN},
    {"descriptions", REQUEST_DESCRIPTIONS},
    {"fast on", REQUEST_FAST_ON},
    {"fast off", REQUEST_FAST_OFF},
    {"checkpoint", REQUEST_CHECKPOINT},
    {"restore", REQUEST_RESTORE},
    {"wait", REQUEST_INPUT},
};

/* In the order of the engine's key bits. */
static const char *const KEYS[] = {
    "key menu",   "key confirm", "key down",   "key left",  "key up",     "key right",
    "key pgup",   "key pgdn",    "key repeat", "key auto",  "key defend", "key use",
    "key throw",  "key flee",    "key status", "key force", "key home",   "key end",
};

static bool equals(const char *line, size_t size, const char *expected) {
    return size == strlen(expected) && memcmp(line, expected, size) == 0;
}

Request request_parse(const char *line, size_t size) {
    if (size > 0 && line[size - 1] == '\r') size--;
    for (size_t i = 0; i < COUNT(VERBS); i++)
        if (equals(line, size, VERBS[i].line)) return (Request){VERBS[i].verb, 0};
    for (size_t i = 0; i < COUNT(KEYS); i++)
        if (equals(line, size, KEYS[i])) return (Request){REQUEST_INPUT, (uint32_t)1 << i};
    return (Request){REQUEST_UNKNOWN, 0};
}
