#include "json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put(Json *json, const char *bytes, size_t size) {
    if (size == 0) return;
    if (json->size + size > json->capacity) {
        json->capacity = 2 * (json->size + size);
        json->bytes = realloc(json->bytes, json->capacity);
        if (!json->bytes) abort();
    }
    memcpy(json->bytes + json->size, bytes, size);
    json->size += size;
}

static void put_string(Json *json, const char *string) { put(json, string, strlen(string)); }

static void begin(Json *json, const char *key) {
    char last = json->size ? json->bytes[json->size - 1] : '[';
    if (last != '[' && last != '{') put_string(json, ",");
    if (!key) return;
    put_string(json, "\"");
    put_string(json, key);
    put_string(json, "\":");
}

void json_clear(Json *json) { json->size = 0; }

void json_open(Json *json, const char *key, char bracket) {
    begin(json, key);
    put(json, &bracket, 1);
}

void json_close(Json *json, char bracket) { put(json, &bracket, 1); }

void json_int(Json *json, const char *key, long long value) {
    char digits[24];
    begin(json, key);
    snprintf(digits, sizeof digits, "%lld", value);
    put_string(json, digits);
}

void json_bool(Json *json, const char *key, bool value) {
    begin(json, key);
    put_string(json, value ? "true" : "false");
}

void json_flag(Json *json, const char *key, bool value) {
    if (value) json_bool(json, key, true);
}

void json_word(Json *json, const char *key, const char *word) {
    json_open(json, key, '"');
    put_string(json, word);
    json_close(json, '"');
}

void json_text(Json *json, const char *key, const wchar_t *text) {
    json_open(json, key, '"');
    for (; *text; text++) {
        unsigned long point = (unsigned long)*text;
        char escape[16];
        if (point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF)) point = 0xFFFD;
        if (point > 0xFFFF) {
            point -= 0x10000;
            snprintf(escape, sizeof escape, "\\u%04lx\\u%04lx", 0xD800 + (point >> 10),
                     0xDC00 + (point & 0x3FF));
        } else {
            snprintf(escape, sizeof escape, "\\u%04lx", point);
        }
        put_string(json, escape);
    }
    json_close(json, '"');
}

void json_hex(Json *json, const char *key, const unsigned char *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    json_open(json, key, '"');
    for (size_t i = 0; i < size; i++) {
        char pair[] = {digits[bytes[i] >> 4], digits[bytes[i] & 15]};
        put(json, pair, 2);
    }
    json_close(json, '"');
}

void json_array(Json *json, const char *key, const Json *members) {
    json_open(json, key, '[');
    put(json, members->bytes, members->size);
    json_close(json, ']');
}
