// What the files of this package share.
#pragma once

#include <signal.h>

#include "guest.h"

// Blocks every signal but those of a fault, and gives the mask as it was.
sigset_t ceedgo_block_signals(void);

// Each returns NULL, or the reason why Go would end the process as it started.
const char *ceedgo_check_address_space(void);
const char *ceedgo_check_threads(void);

// Gives the calling thread a goroutine of its own.
void ceedgo_attach_thread(void);

// For a call that finds its thread inside the library already. Returns NULL if it may go on.
const char *ceedgo_reenter(const ceedgo_frame_record *call);
