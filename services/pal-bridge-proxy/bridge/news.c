/* What happened since the last input, in order. */
#include "bridge.h"

Json bridge_news;

Json *news_begin(const char *type) {
    if (!bridge_active) json_clear(&bridge_news); /* nobody will ever collect it */
    json_open(&bridge_news, NULL, '{');
    json_word(&bridge_news, "type", type);
    return &bridge_news;
}

void news_end(void) { json_close(&bridge_news, '}'); }
