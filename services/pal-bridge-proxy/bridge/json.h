/* A JSON writer that places its own commas. Pass a NULL key for the members of an array. */
#ifndef WULIN_JSON_H
#define WULIN_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <wchar.h>

typedef struct {
    char *bytes;
    size_t size, capacity;
} Json;

void json_clear(Json *json);
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);
void json_int(Json *json, const char *key, long long value);
void json_bool(Json *json, const char *key, bool value);
/* Writes nothing for false. */
void json_flag(Json *json, const char *key, bool value);
/* `word` is one of our own constants and needs no escaping. */
void json_word(Json *json, const char *key, const char *word);
void json_text(Json *json, const char *key, const wchar_t *text);
void json_hex(Json *json, const char *key, const unsigned char *bytes, size_t size);
/* Writes the values collected in `members` as an array. */
void json_array(Json *json, const char *key, const Json *members);

#endif
