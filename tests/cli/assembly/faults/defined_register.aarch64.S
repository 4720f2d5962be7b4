// The preprocessor names a register.
#define tmp x10
	.text
	.globl f
f:
	mov	x10, 100
	nop
	ldr	x2, [x1]
	add	x10, x2, 1
	mov	x3, tmp
	mul	x0, x3, x3
	ret
