#include "server.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include "clock.h"

enum { MAX_LINE_BYTES = 256, MAX_QUEUED = 256, IDLE_MS = 100, SEND_TIMEOUT_S = 2 };

static int listener;
static bool watch_stdin;
static _Atomic uint64_t heartbeat_ms;

/* Only the socket's thread touches these. */
static char line[MAX_LINE_BYTES];
static size_t line_size; /* MAX_LINE_BYTES + 1 while the rest of a long line is thrown away */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrived = PTHREAD_COND_INITIALIZER;
static int client = -1;
static bool client_done; /* it sends no more, but may still read its answers */
static bool reply_owed;  /* to this client, not to one before it */
static Request queue[MAX_QUEUED];
static size_t queue_head, queue_size;
static bool busy = true; /* the game is on its way to its next wait for input */
static uint64_t busy_since_ms;

static bool send_all(int socket, const char *bytes, size_t size) {
    uint64_t deadline_ms = clock_real_ms() + SEND_TIMEOUT_S * 1000;
    while (size > 0) {
        ssize_t sent = write(socket, bytes, size);
        if (sent < 0 && errno == EINTR) continue;
        if (sent <= 0) return false;
        bytes += sent;
        size -= (size_t)sent;
        if (size > 0 && clock_real_ms() > deadline_ms) return false;
    }
    return true;
}

/* A client that does not read is hung up on. Only the socket's thread closes descriptors. */
static void tell(const char *bytes, size_t size) {
    if (client < 0 || send_all(client, bytes, size)) return;
    shutdown(client, SHUT_RDWR);
    client_done = true;
    queue_size = 0;
}

static void hang_up_if_finished(void) {
    if (client >= 0 && client_done && queue_size == 0 && !reply_owed) shutdown(client, SHUT_RDWR);
}

static void tell_status(void) {
    char text[160];
    size_t keys = 0;
    for (size_t i = 0; i < queue_size; i++)
        keys += queue[(queue_head + i) % MAX_QUEUED].verb == REQUEST_INPUT;
    uint64_t beat_ms = heartbeat_ms, now_ms = clock_real_ms();
    int size = snprintf(text, sizeof text,
                        "{\"type\":\"status\",\"busy\":%s,\"busy_ms\":%llu,\"frame_ms\":%llu,"
                        "\"keys_queued\":%zu}\n",
                        busy ? "true" : "false",
                        (unsigned long long)(busy ? now_ms - busy_since_ms : 0),
                        (unsigned long long)(now_ms - beat_ms), keys);
    tell(text, (size_t)size);
}

static void receive(Request request) {
    static const char full[] = "{\"type\":\"error\",\"reason\":\"queue_full\"}\n";
    if (request.verb == REQUEST_STATUS) {
        tell_status();
    } else if (queue_size == MAX_QUEUED) {
        tell(full, sizeof full - 1);
    } else {
        queue[(queue_head + queue_size++) % MAX_QUEUED] = request;
    }
}

static void read_lines(void) {
    char bytes[4096];
    ssize_t size = read(client, bytes, sizeof bytes);
    if (size < 0 && errno == EINTR) return;
    pthread_mutex_lock(&lock);
    if (size <= 0) client_done = true;
    for (ssize_t i = 0; i < size && !client_done; i++) {
        if (bytes[i] == '\n') {
            if (line_size <= MAX_LINE_BYTES) receive(request_parse(line, line_size));
            line_size = 0;
        } else if (line_size < MAX_LINE_BYTES) {
            line[line_size++] = bytes[i];
        } else if (line_size == MAX_LINE_BYTES) {
            line_size++;
            receive((Request){REQUEST_TOO_LONG, 0});
        }
    }
    hang_up_if_finished();
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&arrived);
}

static void admit(void) {
    static const char taken[] = "{\"type\":\"error\",\"reason\":\"another_client\"}\n";
    struct timeval patience = {SEND_TIMEOUT_S, 0};
    int newcomer = accept(listener, NULL, NULL);
    if (newcomer < 0) return;
    fcntl(newcomer, F_SETFD, FD_CLOEXEC);
    setsockopt(newcomer, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    pthread_mutex_lock(&lock);
    if (client >= 0 && !client_done) {
        send_all(newcomer, taken, sizeof taken - 1);
        close(newcomer);
    } else {
        if (client >= 0) close(client);
        client = newcomer;
        client_done = reply_owed = false;
        queue_size = line_size = 0;
    }
    pthread_mutex_unlock(&lock);
}

static void *serve(void *unused) {
    (void)unused;
    for (;;) {
        pthread_mutex_lock(&lock);
        struct pollfd watched[] = {{client_done ? -1 : client, POLLIN, 0},
                                   {listener, POLLIN, 0},
                                   {watch_stdin ? STDIN_FILENO : -1, POLLIN, 0}};
        pthread_mutex_unlock(&lock);
        if (poll(watched, 3, -1) < 0) continue;
        char byte;
        if (watched[2].revents && read(STDIN_FILENO, &byte, 1) <= 0) _exit(0);
        /* The client comes first: one that has just left must not keep out its successor. */
        if (watched[0].revents) {
            read_lines();
        } else if (watched[1].revents) {
            admit();
        }
    }
    return NULL;
}

bool server_start(const char *path, bool lifeline) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return false;
    }
    strcpy(address.sun_path, path);
    listener = socket(AF_UNIX, SOCK_STREAM, 0);
    if (listener < 0) return false;
    fcntl(listener, F_SETFD, FD_CLOEXEC);
    /* Nobody can connect before listen(), so the mode is in place in time. */
    if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0 ||
        chmod(path, S_IRUSR | S_IWUSR) < 0 || listen(listener, 8) < 0)
        return false;
    signal(SIGPIPE, SIG_IGN);
    watch_stdin = lifeline;
    heartbeat_ms = busy_since_ms = clock_real_ms();
    pthread_t thread;
    errno = pthread_create(&thread, NULL, serve, NULL);
    return errno == 0 && pthread_detach(thread) == 0;
}

bool server_take(Request *request) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += IDLE_MS * 1000000L;
    until.tv_sec += until.tv_nsec / 1000000000L;
    until.tv_nsec %= 1000000000L;

    pthread_mutex_lock(&lock);
    busy = false;
    if (queue_size == 0) pthread_cond_timedwait(&arrived, &lock, &until);
    bool taken = queue_size > 0;
    if (taken) {
        *request = queue[queue_head];
        queue_head = (queue_head + 1) % MAX_QUEUED;
        queue_size--;
        reply_owed = busy = true;
        busy_since_ms = clock_real_ms();
    }
    server_heartbeat();
    pthread_mutex_unlock(&lock);
    return taken;
}

void server_reply(Json *reply) {
    json_close(reply, '\n');
    pthread_mutex_lock(&lock);
    busy = false;
    if (reply_owed) tell(reply->bytes, reply->size);
    reply_owed = false;
    hang_up_if_finished();
    pthread_mutex_unlock(&lock);
}

void server_heartbeat(void) { heartbeat_ms = clock_real_ms(); }
