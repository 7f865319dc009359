package cli

import "github.com/flipstack/flipstack/models"

type flipTraining struct{ trainGame }

func newFlipTraining(*models.Model) trainGame { return &flipTraining{} }

func (*flipTraining) configure(*Call) error { return Usagef("training for flip is not built yet") }
