// The runtime doubles the stack until this frame of 4 MiB fits.
TEXT ·Grow(SB), 0, $4194304-0
	RET
