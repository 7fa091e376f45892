/* The engine's calls that the bridge steps in front of. Each hook is a plain function with the
 * signature of the one it replaces, which it calls in its turn.
 *
 * A linker with --wrap makes the detour by itself. Elsewhere the engine includes this header,
 * which renames the calls; the file that defines one of these functions #undefs its name. */
#if !defined(WULIN_HOOKS_H) && !defined(__cplusplus)
#define WULIN_HOOKS_H

#include <time.h>

#include "main.h"

#define WULIN_HOOKS(EACH)           \
    EACH(PAL_DrawText)              \
    EACH(PAL_EquipItemMenu)         \
    EACH(PAL_ItemSelectMenu)        \
    EACH(PAL_ItemUseMenu)           \
    EACH(PAL_MagicSelectionMenu)    \
    EACH(PAL_PlayAVI)               \
    EACH(PAL_ProcessEvent)          \
    EACH(PAL_ReadMenu)              \
    EACH(PAL_ReloadInNextTick)      \
    EACH(PAL_RunTriggerScript)      \
    EACH(PAL_SaveGame)              \
    EACH(PAL_ShowDialogText)        \
    EACH(PAL_StartBattle)           \
    EACH(PAL_UpdateParty)           \
    EACH(SDL_Delay)                 \
    EACH(SDL_GetPerformanceCounter) \
    EACH(SDL_GetTicks)              \
    EACH(UTIL_Delay)                \
    EACH(time)

#ifdef WULIN_WRAP
#define WULIN_HOOK(name) __wrap_##name
#define WULIN_REAL(name) __real_##name
#define WULIN_DECLARE(name) extern __typeof__(name) __wrap_##name, __real_##name;
#else
#define WULIN_HOOK(name) wulin_##name
#define WULIN_REAL(name) name
#define WULIN_DECLARE(name) extern __typeof__(name) wulin_##name;
#endif
WULIN_HOOKS(WULIN_DECLARE)

#ifndef WULIN_BRIDGE_H
#define PAL_DrawText wulin_PAL_DrawText
#define PAL_EquipItemMenu wulin_PAL_EquipItemMenu
#define PAL_ItemSelectMenu wulin_PAL_ItemSelectMenu
#define PAL_ItemUseMenu wulin_PAL_ItemUseMenu
#define PAL_MagicSelectionMenu wulin_PAL_MagicSelectionMenu
#define PAL_PlayAVI wulin_PAL_PlayAVI
#define PAL_ProcessEvent wulin_PAL_ProcessEvent
#define PAL_ReadMenu wulin_PAL_ReadMenu
#define PAL_ReloadInNextTick wulin_PAL_ReloadInNextTick
#define PAL_RunTriggerScript wulin_PAL_RunTriggerScript
#define PAL_SaveGame wulin_PAL_SaveGame
#define PAL_ShowDialogText wulin_PAL_ShowDialogText
#define PAL_StartBattle wulin_PAL_StartBattle
#define PAL_UpdateParty wulin_PAL_UpdateParty
#define SDL_Delay wulin_SDL_Delay
#define SDL_GetPerformanceCounter wulin_SDL_GetPerformanceCounter
#define SDL_GetTicks wulin_SDL_GetTicks
#define UTIL_Delay wulin_UTIL_Delay
#define time(result) wulin_time(result)
#endif

#endif
