package tetrisrow

import (
	"cmp"

	"github.com/flipstack/flipstack/agent"
	"github.com/flipstack/flipstack/agent/evolve"
	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/game"
	"github.com/flipstack/flipstack/internal/game/ability"
	"github.com/flipstack/flipstack/internal/network/td"
	"github.com/flipstack/flipstack/internal/run/work"
	"github.com/flipstack/flipstack/internal/tetris/tetrisplay"
)

// networkTrainer is the [ability.NetworkTrainer] of Tetris. A checkpoint holds the network in the run's state.
type networkTrainer struct {
	*trainer
	from *agent.Network
	run  *td.Run
}

func newNetworkTrainer(from game.Bot, own game.Own) ability.NetworkTrainer {
	t := &networkTrainer{trainer: newTrainer(from, own).(*trainer)}
	if from != nil {
		t.from = from.(tetrisplay.Bot).Data.Network
	}
	return t
}

func (t *networkTrainer) Configure(values *setting.Values) error {
	const why = "td keeps the model's features and weights, and teaches a network to last on the model's own board"
	refusal := values.Refuse(why, ability.Features, ability.Objective, trainSize, ability.Population)
	if err := cmp.Or(refusal, t.trainer.Configure(values)); err != nil {
		return err
	}
	return cmp.Or(td.Check(t.bot()), t.bot().Validate())
}

const networkBudget = 100_000_000 // a minute or two on two cores

func (t *networkTrainer) Course() ability.Course {
	return ability.Course{
		About: "a network that learns the risk of losing, and re-ranks the best moves by " +
			describeFeatureSet(t.Features),
		Objective: string(evolve.Lines), Fitness: "error", Unit: linesUnit, Budget: networkBudget,
	}
}

func (t *networkTrainer) bot() agent.Bot {
	bot := t.TetrisGoal.Bot(nil)
	for _, f := range t.Features {
		bot.Weights = append(bot.Weights, t.Start[f.Name])
	}
	if bot.Network = t.from; t.run != nil {
		bot.Network = t.run.Network()
	}
	return bot
}

func (t *networkTrainer) Bot([]float64) game.Bot { return tetrisplay.Bot{Data: new(t.bot())} }

func (t *networkTrainer) Run(runner work.Runner, seed uint64, saved *td.State) (_ *td.Run, err error) {
	if err := cmp.Or(t.bot().Validate(), td.Check(t.bot())); err != nil {
		return nil, err
	}
	if saved == nil {
		t.run = td.NewRun(t.bot(), seed, runner)
	} else {
		t.run, err = td.Resume(t.bot(), seed, runner, saved)
	}
	return t.run, err
}
