# sifive-u74 lacks Zbb, which .attribute names.
	.attribute 5, "rv64i2p1_m2p0_zbb1p0"
	.text
f:
	ld a1,0(a0)
	rori a1,a1,7
	ld a2,8(a0)
	rori a2,a2,9
	add a0,a1,a2
	ret
