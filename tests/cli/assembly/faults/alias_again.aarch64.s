// An alias is dropped and given again.
	.text
tmp	.req x9
	.unreq tmp
tmp	.req x10
	.globl f
f:
	mov	x10, 100
.Lgo:	nop
	ldr	x2, [x1]
	add	tmp, x2, 1
	mul	x0, x10, x10
	ret
