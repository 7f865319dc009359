package modernplay

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/flipstack/flipstack/env/modern"
	"github.com/flipstack/flipstack/internal/base/strictjson"
	"github.com/flipstack/flipstack/internal/game"
)

// Fields has the rules that users change most, and any other that differs from the rule set's.
func (r Rules) Fields() game.Fields {
	usual := r.Core().Unchanged()
	garbage := changes(fieldsOfJSON(r.Garbage), fieldsOfJSON(usual.Garbage),
		"messiness", "cap", "waits_on_clear", "rate")
	// In msgpack these are floats even when they are whole.
	garbage.Set("messiness", r.Garbage.Messiness)
	garbage.Set("rate", r.Garbage.Rate)
	fields := changes(fieldsOfJSON(r.Core()), fieldsOfJSON(usual), "name", "preview", "attack", "garbage")
	fields.Set("garbage", garbage)
	fields.Set("attack", attackField(r.Attack, usual.Attack))
	if r.Kicks.Name() == "" {
		fields.Set("kicks", changedKicks(r.Kicks, usual.Kicks))
	}
	return fields
}

func changedKicks(kicks, usual modern.Kicks) (fields game.Fields) {
	for _, pieces := range []string{"usual", "i"} {
		turns := changes(fieldsOfJSON(kicks.Tests()[pieces]), fieldsOfJSON(usual.Tests()[pieces]))
		if len(turns) > 0 {
			fields = append(fields, game.FieldsOf(pieces, turns)...)
		}
	}
	return fields
}

// attackField returns a table's name, or else its main values and any other that differs from the usual table's.
func attackField(table, usual modern.AttackTable) any {
	if name := table.Name(); name != "" {
		return name
	}
	fields := changes(fieldsOfJSON(table), fieldsOfJSON(usual), "lines", "mini", "full", "combo",
		"back_to_back", "plain_mini_single", "perfect_clear", "perfect_clear_adds", "perfect_clear_keeps_combo")
	// A list goes on with its last number, so the entries that no T-spin reaches can often be left out.
	for key, length := range map[string]int{"mini": 2, "full": 3} {
		list := fields.Get(key).([]any)
		if len(slices.Compact(slices.Clone(list[length-1:]))) == 1 {
			fields.Set(key, list[:length])
		}
	}
	return fields
}

// changes returns the fields that differ from the usual fields, and those with the given keys.
func changes(fields, usual game.Fields, always ...string) game.Fields {
	return slices.DeleteFunc(fields, func(f game.Field) bool {
		return !slices.Contains(always, f.Key) && reflect.DeepEqual(f.Value, usual.Get(f.Key))
	})
}

// fieldsOfJSON returns the object that a struct is in JSON, with its keys and those of inner objects in order.
func fieldsOfJSON(value any) game.Fields {
	encoded, _ := json.Marshal(value) // The caller's struct is made for JSON.
	root, _ := strictjson.Parse(string(encoded), "")
	return valueOf(root).(game.Fields)
}

func valueOf(node strictjson.Node) (value any) {
	if members, notObject := node.Members(); notObject == nil && node.Present() {
		fields := game.Fields{}
		for _, member := range members {
			fields = append(fields, game.Field{Key: member.Key, Value: valueOf(member)})
		}
		return fields
	}
	if items := node.Items(); items != nil {
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = valueOf(item)
		}
		return list
	}
	if whole, err := strconv.Atoi(node.Raw); err == nil {
		return whole
	}
	_ = json.Unmarshal([]byte(node.Raw), &value) // The text has been parsed once already.
	return value
}
