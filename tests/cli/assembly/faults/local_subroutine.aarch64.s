// The caller of a local subroutine reads x9 after its ret.
	.text
	.globl f
f:
	mov	x8, x30
	mov	x9, 1
	bl	.Lmaybe_seven
	mov	x0, x9
	ret	x8
.Lmaybe_seven:
	ldr	x2, [x1]
	cmp	x0, x2, lsr 8
	b.eq	.Lout
	mov	x9, 7
	add	x9, x9, x9
.Lout:
	ret
