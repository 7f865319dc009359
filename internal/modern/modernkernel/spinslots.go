package modernkernel

import "github.com/flipstack/flipstack/internal/modern/srs"

// A SpinSlotGroup is shapes whose slots are counted together, by the features NAME_slots and ready_NAME.
type SpinSlotGroup struct {
	Name, About string
	Shapes      []*srs.Shape
}

// SpinSlotGroups serve both the features' Go definitions and their twins in vector code.
var SpinSlotGroups = []SpinSlotGroup{
	{"flat_sz", "a flat S or Z", shapes(srs.S, srs.Z, 0)},
	{"upright_sz", "an upright S or Z", shapes(srs.S, srs.Z, 1)},
	{"north_lj", "an L or a J that points north", shapes(srs.L, srs.J, 0)},
	{"south_lj", "an L or a J that points south", shapes(srs.L, srs.J, 2)},
	{"footed_lj", "an upright L or J with its foot down", []*srs.Shape{&srs.Shapes[srs.L][1], &srs.Shapes[srs.J][3]}},
	{"hooked_lj", "an upright L or J with its foot up", []*srs.Shape{&srs.Shapes[srs.L][3], &srs.Shapes[srs.J][1]}},
}

func shapes(piece, mirror, orientation int) []*srs.Shape {
	return []*srs.Shape{&srs.Shapes[piece][orientation], &srs.Shapes[mirror][orientation]}
}
