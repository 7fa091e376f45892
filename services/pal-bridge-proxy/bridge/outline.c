/* Reads a script without running it, to say what sort of thing an event is. A person knows a door,
 * a monster or a stone by its picture; the bridge has only the scripts. */
#include "bridge.h"

#include "opcodes.h"

enum { MOST_ROWS = 96, ADDRESSES = 0x10000 };

typedef struct {
    WORD rows[MOST_ROWS];
    int count;
    bool cut_short;
} Queue;

const SCRIPTENTRY *script_row(int address) {
    static const SCRIPTENTRY END;
    bool exists = address > 0 && address < gpGlobals->g.nScriptEntry;
    return exists ? &gpGlobals->g.lprgScriptEntry[address] : &END;
}

static void visit(Queue *queue, WORD address) {
    for (int i = 0; i < queue->count; i++)
        if (queue->rows[i] == address) return;
    if (queue->count == MOST_ROWS) {
        queue->cut_short = true;
    } else if (address) {
        queue->rows[queue->count++] = address;
    }
}

/* Which operand says where a test goes on, or -1. A lost battle's branch is not followed. */
static int branch_operand(WORD operation) {
    switch (operation) {
    case OP_CALL: case 0x0A: case 0x74: return 0;
    case 0x06: case 0x1E: case 0x79: case 0x95: return 1;
    case 0x20: case 0x58: case OP_UNLESS_FACING: case 0x83: case 0x86: case 0x94: return 2;
    default: return -1;
    }
}

/* A trigger script stops at each kind of end. A habit goes on in the next frame. */
static void visit_next(Queue *queue, WORD address, bool habit) {
    const SCRIPTENTRY *row = script_row(address);
    int branch = branch_operand(row->wOperation);
    switch (row->wOperation) {
    case OP_END: case OP_RELOAD: case OP_ENDING: break;
    case OP_END_AND_GO_ON:
        if (habit) visit(queue, address + 1);
        break;
    case OP_END_AND_GO_TO: case OP_JUMP:
        if (habit || row->wOperation == OP_JUMP) visit(queue, row->rgwOperand[0]);
        if (row->rgwOperand[1]) visit(queue, address + 1);
        break;
    case OP_PICK_ONE:
        for (int i = 1; i <= row->rgwOperand[0] && i <= MOST_ROWS; i++) visit(queue, address + i);
        break;
    default:
        visit(queue, address + 1);
        if (branch >= 0) visit(queue, row->rgwOperand[branch]);
    }
}

/* Jumps, sounds, gestures, and the height at which things are drawn. */
static bool is_quiet(const SCRIPTENTRY *row) {
    switch (row->wOperation) {
    case OP_END: case OP_JUMP: case OP_CALL: case 0x06: case OP_PICK_ONE:
    case 0x43: case 0x45: case 0x47: case 0x77: case 0xA3:
    case 0x0F: case 0x14: case 0x16: case 0x4A: case 0x7E: case 0x87: return true;
    case 0x6E: return !row->rgwOperand[0] && !row->rgwOperand[1];
    default: return false;
    }
}

static WORD moved_event(const SCRIPTENTRY *row) {
    switch (row->wOperation) {
    case 0x0B: case 0x0C: case 0x0D: case 0x0E:
    case 0x10: case 0x11: case 0x7C: case 0x82: case OP_CHASE: return THIS_EVENT;
    case 0x12: case 0x13: case 0x6C: case 0x7D:
        return row->rgwOperand[0] ? row->rgwOperand[0] : THIS_EVENT;
    default: return 0;
    }
}

static Outline read_outline(WORD entry, bool habit) {
    Outline outline = {.is_read = true, .quiet = true};
    Queue queue = {.count = 0};
    visit(&queue, entry);
    for (int i = 0; i < queue.count; i++) {
        const SCRIPTENTRY *row = script_row(queue.rows[i]);
        if (row->wOperation == OP_CHANGE_SCENE && !outline.scene)
            outline.scene = row->rgwOperand[0];
        if (moved_event(row) && outline.moved != THIS_EVENT) outline.moved = moved_event(row);
        outline.speaks |= row->wOperation == OP_SAY;
        outline.chases |= row->wOperation == OP_CHASE;
        outline.quiet &= is_quiet(row);
        visit_next(&queue, queue.rows[i], habit);
    }
    outline.quiet &= !queue.cut_short;
    return outline;
}

const Outline *script_outline(WORD entry, bool habit) {
    static Outline outlines[2][ADDRESSES];
    Outline *outline = &outlines[habit][entry];
    if (!outline->is_read) *outline = read_outline(entry, habit);
    return outline;
}
