// The accesses never overlap.
	.text
	.globl scale
scale:
.L1:
	ldr q0, [x0, #0]
	fmul v0.4s, v0.4s, v31.4s
	str q0, [x0, #0]
	ldr q1, [x0, #16]
	fmul v1.4s, v1.4s, v31.4s
	str q1, [x0, #16]
	ldr q2, [x0, #32]
	fmul v2.4s, v2.4s, v31.4s
	str q2, [x0, #32]
	ldr q3, [x0, #48]
	fmul v3.4s, v3.4s, v31.4s
	str q3, [x0, #48]
	add x0, x0, #64
	subs x1, x1, #1
	b.ne .L1
	ret
