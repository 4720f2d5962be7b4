// A label has a space before its colon.
	.text
	.globl f
f:
	mov	x2, 0
	mov	x3, 0
	cbz	x0, done
	ldr	x2, [x1]
	add	x2, x2, 1
done : ldr	x3, [x1, 8]
	add	x0, x2, x3
	ret
