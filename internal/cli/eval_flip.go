package cli

import (
	"errors"

	"github.com/flipstack/flipstack/models"
)

func evalFlip(*Call, []*models.Model) error { return errors.New("not built yet") }
