// cortex-a510 lacks the extension that .arch names.
	.arch armv9-a+crypto
	.text
f:
	aese v0.16b, v4.16b
	aesmc v0.16b, v0.16b
	aese v1.16b, v4.16b
	aesmc v1.16b, v1.16b
	ret
