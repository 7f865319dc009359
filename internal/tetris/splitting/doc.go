// Package splitting estimates the lines in a game of a bot that almost never
// loses, by multilevel splitting with weight windows.
//
// Package hazard sorts boards into levels. A few ordinary games are played, each with a
// weight of 1. Each level has a weight window, which lies lower the rarer the level is.
// A game that is heavier than its window is split into copies, which share its weight
// and are dealt pieces of their own. A lighter game plays Russian roulette: it is dropped
// or made heavier, at fair odds. A copy ends when it is safe or lost.
//
// With networks for levels, copies are also dealt the dangerous pieces more often, and weigh
// less in proportion (measurement.go).
//
// No step changes an expected weight, so lines over weighted losses is lines per game,
// whatever the levels and windows. They decide only the noise, and the windows are
// learned from earlier runs to keep it low (windows.go).
//
// An excursion is all that comes of one ordinary game between two safe boards.
// Excursions are nearly independent, and the interval comes from their spread (interval.go).
// Training needs only an order among many bots, and has a cheaper kind of run (rank.go).
//
// For the method, see L'Ecuyer, Demers and Tuffin, "Splitting for rare-event
// simulation" (2006). Learning the windows is the weight window generator of Booth
// and Hendricks, "Importance estimation in forward Monte Carlo calculations" (1984).
package splitting
