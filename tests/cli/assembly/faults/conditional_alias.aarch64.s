// Only the arm that is assembled gives the alias.
	.text
.if 0
t .req x3
.else
t .req x0
.endif
	.globl f
f:
	ldr	x2, [x1]
	add	x2, x2, t
	ldr	x0, [x1, #8]
	add	x0, x2, x0
	ret
