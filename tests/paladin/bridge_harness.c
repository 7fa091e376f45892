/* The bridge's socket, JSON and clock around a pretend game, which `key flee` hangs for good. */
#include <stdio.h>
#include <unistd.h>

#include "clock.h"
#include "server.h"

int main(int argc, char **argv) {
    static const wchar_t awkward[] = {'"', '\\', '\n', 0x5C71, 0x20000, 0xD800, 0};
    static unsigned char pixels[64000];
    Json reply = {0};
    Request request;
    if (argc != 2 || !server_start(argv[1], true)) return perror("server_start"), 1;
    puts("listening");
    fflush(stdout);
    for (;;) {
        if (!server_take(&request)) continue;
        while (request.key == 1 << 13) pause();
        if (request.verb == REQUEST_FAST_OFF) clock_set_fast(false);
        uint64_t began_ms = clock_real_ms();
        if (request.verb == REQUEST_INPUT) clock_pass(100);
        json_clear(&reply);
        json_open(&reply, NULL, '{');
        json_bool(&reply, "unknown", request.verb == REQUEST_UNKNOWN);
        json_bool(&reply, "too_long", request.verb == REQUEST_TOO_LONG);
        json_int(&reply, "key", request.key);
        json_int(&reply, "clock_ms", (long long)clock_game_ms());
        json_int(&reply, "began_ms", (long long)began_ms);
        json_text(&reply, "text", awkward);
        json_hex(&reply, "pixels", pixels, request.verb == REQUEST_SCREEN ? sizeof pixels : 0);
        json_close(&reply, '}');
        server_reply(&reply);
    }
}
