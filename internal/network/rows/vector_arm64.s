#include "textflag.h"

// Go's assembler lacks these instructions. Their operands are register numbers, the destination last.
#define CLEAR(d) WORD $(0x6f00e400 | (d))
#define FADD_4S(m, n, d) WORD $(0x4e20d400 | (m)<<16 | (n)<<5 | (d))
#define FMUL_4S(m, n, d) WORD $(0x6e20dc00 | (m)<<16 | (n)<<5 | (d))

// The sums are in V16 to V31. A quarter of a row is read into V0 to V3, and V4 holds its factor.
#define EACH_QUARTER(op) op(16); op(20); op(24); op(28)
#define CLEAR_QUARTER(sums) CLEAR(sums); CLEAR(sums+1); CLEAR(sums+2); CLEAR(sums+3)
#define LOAD VLD1.P 64(R4), [V0.S4, V1.S4, V2.S4, V3.S4]
#define SCALE FMUL_4S(4, 0, 0); FMUL_4S(4, 1, 1); FMUL_4S(4, 2, 2); FMUL_4S(4, 3, 3)
#define ADD_TO(sums) FADD_4S(0, sums, sums); FADD_4S(1, sums+1, sums+1); FADD_4S(2, sums+2, sums+2); FADD_4S(3, sums+3, sums+3)
#define SUM_QUARTER(sums) LOAD; ADD_TO(sums)
#define MIX_QUARTER(sums) LOAD; SCALE; ADD_TO(sums)
#define STORE_SUMS \
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R0); \
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], 64(R0); \
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], 64(R0); \
	VST1.P [V28.S4, V29.S4, V30.S4, V31.S4], 64(R0)

// func sumNEON(to, rows *float32, indexes *uint16, count int)
TEXT ·sumNEON(SB), NOSPLIT, $0-32
	MOVD to+0(FP), R0
	MOVD rows+8(FP), R1
	MOVD indexes+16(FP), R2
	MOVD count+24(FP), R3
	EACH_QUARTER(CLEAR_QUARTER)

row:
	MOVHU.P 2(R2), R4
	ADD     R4<<8, R1, R4
	EACH_QUARTER(SUM_QUARTER)
	SUBS    $1, R3
	BNE     row
	STORE_SUMS
	RET

// func mixNEON(to, rows, factors *float32, stride, count int)
TEXT ·mixNEON(SB), NOSPLIT, $0-40
	MOVD to+0(FP), R0
	MOVD rows+8(FP), R4
	MOVD factors+16(FP), R2
	MOVD stride+24(FP), R1
	MOVD count+32(FP), R3
	EACH_QUARTER(CLEAR_QUARTER)

row:
	VLD1R (R2), [V4.S4]
	ADD   R1<<2, R2
	EACH_QUARTER(MIX_QUARTER)
	SUBS  $1, R3
	BNE   row
	STORE_SUMS
	RET
