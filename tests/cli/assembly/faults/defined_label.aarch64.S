// A label is used only through a #define.
#define DONE .Ldone
	.text
	.globl f
f:
	mov	x2, 0
	mov	x3, 0
	cbz	x0, DONE
	ldr	x2, [x1]
	add	x2, x2, 1
.Ldone:
	ldr	x3, [x1, 8]
	add	x0, x2, x3
	ret
