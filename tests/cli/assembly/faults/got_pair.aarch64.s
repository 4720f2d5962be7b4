// link: -fuse-ld=lld
// An adrp that sank would meet its ldr across a label, and LLD 19 would relax the pair.
	.text
	.globl f
f:
	cbnz	x0, .Lother
	cmp	x0, 0
	adrp	x2, :got:far
	udiv	x3, x0, x1
.Lload:
	ldr	x2, [x2, :got_lo12:far]
	ldr	x0, [x2]
	add	x0, x0, x3
	ret
.Lother:
	adrp	x2, :got:far
	ldr	x4, [x2, :got_lo12:far]
	ldr	x3, [x4]
	b	.Lload
	.data
	.skip	3000000
	.globl far
	.p2align 3
far:	.quad	40
