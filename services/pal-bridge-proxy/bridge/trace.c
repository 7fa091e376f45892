/* Follows the running script through the engine's own debug log, which names each row before it
 * runs. That shows what no hook can: the interpreter calls itself, within one file. */
#include "bridge.h"

#include "opcodes.h"

Trace trace;

static WORD last_address;

/* Whether the speaker's name and portrait leave the screen. A page break keeps them. */
static bool ends_speech(WORD operation) {
    switch (operation) {
    case OP_END: case OP_END_AND_GO_ON: case OP_END_AND_GO_TO: case OP_CALL:
    case 0x3B: case OP_UPPER_SPEECH: case OP_LOWER_SPEECH: case 0x3E:
    /* Those that draw the whole screen anew. */
    case 0x05: case 0x07: case 0x09: case 0x26: case 0x27: case 0x37: case 0x3F: case 0x44:
    case 0x50: case 0x70: case 0x73: case 0x76: case 0x7A: case 0x7B: case 0x7F: case 0x93:
    case 0x96: case 0x97: case 0x9B: case 0xA4: case 0xA5: return true;
    default: return false;
    }
}

static const char *sight_of(const SCRIPTENTRY *row) {
    switch (row->wOperation) {
    case 0x35: return row->rgwOperand[0] ? "shake" : NULL;
    case 0x37: return "film";
    case 0x4F: return "red";
    /* The Windows 95 edition has videos in their place. */
    case 0x76: case 0xA4: case 0xA5: return gConfig.fIsWIN95 ? NULL : "picture";
    case 0x96: return gConfig.fIsWIN95 ? NULL : "film";
    default: return NULL;
    }
}

static void tell_sight(const char *sight) {
    static const char *told;
    static size_t told_size;
    if (sight == told && bridge_news.size == told_size) return;
    json_word(news_begin("shown"), "sight", sight);
    news_end();
    told = sight;
    told_size = bridge_news.size;
}

/* The row before this one is over. */
static void begin_row(WORD address) {
    const SCRIPTENTRY *last = script_row(last_address), *row = script_row(address);
    if (sight_of(last)) tell_sight(sight_of(last));
    if (last->wOperation == OP_UNLESS_FACING && address != last->rgwOperand[2])
        trace.found_target = true;
    if (ends_speech(row->wOperation)) trace.in_speech = false, trace.portrait = 0;
    if (row->wOperation == OP_UPPER_SPEECH || row->wOperation == OP_LOWER_SPEECH)
        trace.portrait = row->rgwOperand[0];
    last_address = address;
}

static bool scan(const char *line, const char *mark, const char *format, unsigned *address) {
    const char *found = strstr(line, mark);
    return found && sscanf(found + strlen(mark), format, address) == 1;
}

/* At this commit of the engine, the third argument does not point at the message. */
static void read_log(LOGLEVEL level, const char *line, const char *message) {
    unsigned address;
    (void)level, (void)message;
    if (scan(line, "[SCRIPT]", "%x", &address)) {
        begin_row((WORD)address);
    } else if (!scan(line, "[AUTOSCRIPT]", "%*x %x", &address)) {
        return;
    }
    if (script_row((int)address)->wOperation == OP_ENDING) trace.reached_ending = true;
}

void trace_start(void) {
    gConfig.iLogLevel = LOGLEVEL_MIN;
    UTIL_LogAddOutputCallback(read_log, LOGLEVEL_DEBUG);
}

void trace_end_script(void) {
    last_address = 0;
    trace.in_speech = false;
    trace.portrait = 0;
}
