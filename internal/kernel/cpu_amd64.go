package kernel

import "golang.org/x/sys/cpu"

// instructionSets lists the generated code, the fastest first.
var instructionSets = []*instructionSet{
	{
		name:      "avx512",
		supported: cpu.X86.HasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512BITALG && cpu.X86.HasAVX512VPOPCNTDQ && cpu.X86.HasAVX512GFNI,
		short:     laneCode{32, 2, buildAVX512Short, scoreAVX512Short},
		tall:      laneCode{16, 4, buildAVX512Tall, scoreAVX512Tall},
		pick:      pickAVX2,
	},
	{
		name:      "avx2",
		supported: cpu.X86.HasAVX2,
		short:     laneCode{16, 2, buildAVX2Short, scoreAVX2Short},
		tall:      laneCode{8, 4, buildAVX2Tall, scoreAVX2Tall},
		pick:      pickAVX2,
	},
}
