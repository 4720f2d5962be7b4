# On sifive-u74, the best order from an idle pipeline takes 7 cycles a trip, and this one 6.
	.text
	.globl f
f:
.Lscan:
	mv	a3,a5
	sd	a5,8(sp)
	addi	a5,a5,1
	lbu	a4,-1(a5)
	beq	a4,a2,.Lscan
	ret
