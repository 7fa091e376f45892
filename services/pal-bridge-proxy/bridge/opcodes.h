/* The operations of the engine's scripts that the bridge tells apart. */
#ifndef WULIN_OPCODES_H
#define WULIN_OPCODES_H

enum {
    OP_END = 0x00,
    OP_END_AND_GO_ON = 0x01,
    OP_END_AND_GO_TO = 0x02,
    OP_JUMP = 0x03,
    OP_CALL = 0x04,
    OP_UPPER_SPEECH = 0x3C,
    OP_LOWER_SPEECH = 0x3D,
    OP_CHASE = 0x4C,
    OP_RELOAD = 0x4E,
    OP_CHANGE_SCENE = 0x59,
    OP_UNLESS_FACING = 0x81,
    OP_ENDING = 0xA0,
    OP_PICK_ONE = 0xA2,
    OP_SAY = 0xFFFF
};

/* As an operand, the event that the script runs for. 0 means it too. */
enum { THIS_EVENT = 0xFFFF };

#endif
