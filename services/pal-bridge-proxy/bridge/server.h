/* The socket. Its own thread reads lines and answers `status`, so that liveness survives a hung
 * game. Every other request is queued for the game's thread, and answered in order. */
#ifndef WULIN_SERVER_H
#define WULIN_SERVER_H

#include <stdbool.h>

#include "json.h"
#include "request.h"

/* With `lifeline`, the process ends when its standard input closes. Sets errno on failure. */
bool server_start(const char *path, bool lifeline);
/* Gives the next request, or false after a short while without one. */
bool server_take(Request *request);
/* Answers the request last taken, if the client that sent it is still there. */
void server_reply(Json *reply);
/* The game's thread is alive. */
void server_heartbeat(void);

#endif
