// The loop's label starts no function.
	.text
	.globl f
	.globl _f
f:
_f:
	mov x2, #4
loop:
	ldr x3, [x0]
	add x3, x3, #1
	add x4, x4, x1
	add x5, x5, x1
	str x3, [x0], #8
	subs x2, x2, #1
	b.ne loop
	ret
