// void ceedgo_call_with_words(void *function, const cpu_arg *args, size_t count)
//
// C cannot make a call whose number of arguments is known only at run time. This pushes them all, last first, and pops
// the first six into registers, as the System V ABI has it.
  .text
  .globl ceedgo_call_with_words
  .hidden ceedgo_call_with_words
  .type ceedgo_call_with_words, @function
ceedgo_call_with_words:
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  mov %rdi, %r11

  // Room for the six even if there are fewer, and a word that aligns the stack at the call.
  sub $48, %rsp
  test $1, %dl
  jz 1f
  push %rax
1:
  shl $4, %rdx
  jz 3f
2:
  push -16(%rsi, %rdx)
  sub $16, %rdx
  jnz 2b
3:
  pop %rdi
  pop %rsi
  pop %rdx
  pop %rcx
  pop %r8
  pop %r9
  call *%r11
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size ceedgo_call_with_words, . - ceedgo_call_with_words

  .section .note.GNU-stack, "", @progbits
